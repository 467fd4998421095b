local completions = require("scenarios.lib.completions")
local further = require("scenarios.lib.further")
local samples = require("scenarios.lib.samples")

local ANSWERED = "completion:complete:answered"

---Asks for the last argument of a prompt, after the first was filled in. The rules judge the answer.
---@param t Context
---@param client Client
---@param prompt any
---@param params table
local function complete_last(t, client, prompt, params)
  local names = samples.arguments(prompt)
  if names[2] then
    local has_context = protocol.revision(t.revision).completion_context
    client:request("completion/complete", {
      ref = params.ref,
      argument = { name = names[#names], value = "" },
      context = has_context and { arguments = { [names[1]] = "1" } } or nil,
    })
  end
end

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
    local client, calls, entries = completions.try(t)

    local has_method = false
    for i, call in ipairs(calls) do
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
      if call.ok and further.is_due(t) then
        complete_last(t, client, entries[i], call.sent.params)
      end
    end
    if not has_method then
      t:check(ANSWERED):succeeded(calls[1], "completion/complete")
    end
  end,
}
