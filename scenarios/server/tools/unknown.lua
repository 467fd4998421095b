local calls = require("scenarios.lib.calls")
local probes = require("scenarios.lib.probes")
local walks = require("scenarios.lib.walks")

local function try(t, client, params, bend)
  local call = client:obtain("tools/call", params, bend)
  if not call.response and probes.is_forbidden(call) then
    t:skip("needs leave to call tools, and met with " .. call:describe())
  end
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
    t:control(walks.follow(client, "tools/list").pages[1])
    if has_fixture then
      t:control(client:obtain("tools/call", { name = "test_simple_text", arguments = {} }))
    end

    try(t, client, { name = "mcpspar_no_such_tool", arguments = {} })
    if not protocol.revision(t.revision).tool_name_rules then
      return
    end

    if has_fixture then
      try(t, client, { name = "Test_Simple_Text", arguments = {} })
    end

    local malformed = { { arguments = {} }, { name = 7, arguments = {} } }
    malformed[3] = has_fixture and { name = "test_simple_text", arguments = "none" } or nil
    for _, params in ipairs(malformed) do
      try(t, client, params, { deliberate = true })
    end
  end,
}
