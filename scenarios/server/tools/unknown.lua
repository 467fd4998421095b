local calls = require("scenarios.lib.calls")

local function words(call)
  return call.ok and "the result " .. values.show(call.result) or call:describe()
end

return scenario {
  title = "A call names no tool of the server's, or is malformed",
  since = "2024-11-05",
  needs = { "tools" },
  run = function(t)
    local client, has_fixture = t:client(), t:has_fixture("test_simple_text")
    local tools = client:list("tools/list", "tools")
    local control = t:control(
      has_fixture and client:request("tools/call", { name = "test_simple_text", arguments = {} })
        or client:request("tools/list")
    )

    local unknown = client:request("tools/call", { name = "mcpspar_no_such_tool", arguments = {} })
    t:check("tools:call:unknown-is-protocol-error", control, unknown)
      :that(unknown.error, "an error", words(unknown))
    if t.revision < "2025-11-25" then
      return
    end

    if has_fixture and not calls.find(tools, "Test_Simple_Text") then
      local call = client:request("tools/call", { name = "Test_Simple_Text", arguments = {} })
      t:check("tools:name:case-sensitive", control, call)
        :that(call.response and not calls.worked(call), "an error of either kind", words(call))
    end

    local malformed = { { arguments = {} }, { name = 7, arguments = {} } }
    malformed[3] = has_fixture and { name = "test_simple_text", arguments = "none" } or nil
    for _, params in ipairs(malformed) do
      local call = client:request("tools/call", params, { deliberate = true })
      t:check("tools:call:malformed-is-protocol-error", control, call)
        :that(call.error or call.status == 400, "an error", words(call))
    end
  end,
}
