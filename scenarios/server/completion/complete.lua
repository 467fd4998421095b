local completions = require("scenarios.lib.completions")

local ANSWERED = "completion:complete:answered"

return scenario {
  title = "The arguments of prompts and the variables of templates are completed",
  since = "2024-11-05",
  official = { "completion-complete" },
  checks = {
    "completion:capability:declared",
    "completion:complete:answered",
    "completion:result:at-most-100",
  },
  run = function(t)
    local client, calls = completions.try(t)

    local has_method = false
    for _, call in ipairs(calls) do
      local name, suggested = call.sent.params.ref.name, values.get(call.result, "completion", "values")
      has_method = has_method or values.get(call.error, "code") ~= protocol.METHOD_NOT_FOUND
      if call.ok or (name == "test_prompt_with_arguments" and t:has_fixture(name)) then
        t:check(ANSWERED)
          :succeeded(call)
          :value(json.type(suggested) == "array", "a list", "values", suggested)
      end
      if call.ok and protocol.revision(t.revision).completion_context then
        local params = values.merge(call.sent.params, { context = { arguments = {} } })
        t:check(ANSWERED, call)
          :succeeded(client:request("completion/complete", params), "the same with a context")
      end
    end
    if not has_method then
      t:check(ANSWERED):succeeded(calls[1], "completion/complete")
    end
  end,
}
