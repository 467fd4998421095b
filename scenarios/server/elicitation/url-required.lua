local answering = require("scenarios.lib.answering")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "One call awaits a visit to a URL, and others fail for other reasons",
  since = "2025-11-25",
  through = "2025-11-25",
  checks = { "elicitation:required:error-32042", "elicitation:required:lists-elicitations" },
  run = function(t)
    local params, client = answering.params(t, "test_elicitation_url_required"), answering.client(t)
    local check = t:check("elicitation:required:error-32042")

    check:refused(client:request("tools/call", params), inputs.URL_REQUIRED)

    local failures = { client:request("tools/call", { name = "test_no_such_tool", arguments = {} }) }
    if t:has_fixture("test_error_handling") then
      failures[2] = client:request("tools/call", { name = "test_error_handling", arguments = {} })
    end
    for _, call in ipairs(failures) do
      check:cite(call):that(
        values.get(call.error, "code") ~= inputs.URL_REQUIRED,
        "another failure than -32042",
        call:describe()
      )
    end
  end,
}
