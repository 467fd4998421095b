local Requestor = require("scenarios.lib.tasks.requestor")
local inputs = require("harness.lua.mcp.inputs")
local probe_undeclared = require("scenarios.lib.tasks.legacy_undeclared")

return scenario {
  title = "Requests for which the client declares no tasks have the task parameter",
  since = "2025-11-25",
  through = "2025-11-25",
  checks = { "legacy-tasks:capability:none-declared", "legacy-tasks:capability:parameter-ignored" },
  cases = {
    ["no-tasks"] = {},
    ["only-elicitation"] = {
      offer = { requests = { elicitation = { create = {} } } },
      needs = { "tasks-receiver" },
    },
  },
  run = function(t, case)
    local requests, capabilities, answers = { { method = "ping", params = {} } }, { tasks = case.offer }, {}
    for _, request in ipairs({ inputs.SAMPLE, inputs.CONFIRM, inputs.LIST_ROOTS }) do
      local capability = protocol.INPUT_CAPABILITY[request.method]
      if t:has(capability) then
        capabilities[capability], answers[request.method] = {}, inputs.ANSWERS[request.method]
        table.insert(requests, request)
      end
    end
    local requestor = Requestor.of_client(t, { capabilities = capabilities, answers = answers })

    for _, request in ipairs(requests) do
      local control = requestor:request(request.method, request.params)
      if control.ok then
        probe_undeclared(t, requestor.offer, request, control, function(params)
          return requestor:request(request.method, params, true)
        end)
      end
    end
    requestor:finish()
  end,
}
