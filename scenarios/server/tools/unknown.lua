local calls = require("scenarios.lib.calls")
local probes = require("scenarios.lib.probes")

local function refusal(t, client, params, bend)
  local call = client:obtain("tools/call", params, bend)
  if not call.response and probes.is_forbidden(call) then
    t:skip("needs leave to call tools, and met with " .. call:describe())
  end
  return call, call.ok and "the result " .. values.show(call.result) or call:describe()
end

return scenario {
  title = "A call names no tool of the server's, or is malformed",
  since = "2024-11-05",
  needs = { "tools" },
  checks = {
    "tools:call:malformed-is-protocol-error",
    "tools:call:unknown-is-protocol-error",
    "tools:name:case-sensitive",
  },
  run = function(t)
    local client, has_fixture = t:client(), t:has_fixture("test_simple_text")
    if not calls.may_misname(t, client) then
      t:skip("needs --call NAME for every tool, since a server that overlooks the name would run one")
    end
    local control = t:control(
      has_fixture and client:obtain("tools/call", { name = "test_simple_text", arguments = {} })
        or client:request("tools/list")
    )

    local call, words = refusal(t, client, { name = "mcpspar_no_such_tool", arguments = {} })
    t:check("tools:call:unknown-is-protocol-error", control, call):that(call.error, "an error", words)
    if not protocol.revision(t.revision).tool_name_rules then
      return
    end

    if has_fixture then
      call, words = refusal(t, client, { name = "Test_Simple_Text", arguments = {} })
      t:check("tools:name:case-sensitive", control, call)
        :that(call.response and not calls.worked(call), "an error of either kind", words)
    end

    local malformed = { { arguments = {} }, { name = 7, arguments = {} } }
    malformed[3] = has_fixture and { name = "test_simple_text", arguments = "none" } or nil
    for _, params in ipairs(malformed) do
      call, words = refusal(t, client, params, { deliberate = true })
      t:check("tools:call:malformed-is-protocol-error", control, call)
        :that(call.error or call.status == 400, "an error", words)
    end
  end,
}
