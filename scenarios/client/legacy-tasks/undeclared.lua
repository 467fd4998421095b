local Requestor = require("scenarios.lib.tasks.requestor")
local inputs = require("peers.inputs")
local terms = require("peers.tasks.terms")

return scenario {
  title = "Requests for which the client declares no tasks have the task parameter",
  since = "2025-11-25",
  through = "2025-11-25",
  run = function(t)
    local requests, capabilities, answers = { { method = "ping", params = {} } }, {}, {}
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
      if control.ok and not terms.takes({ tasks = requestor.offer }, request.method) then
        local asked =
          requestor:request(request.method, values.merge(request.params, { task = { ttl = 60000 } }), true)
        t:check("legacy-tasks:capability:parameter-ignored", control)
          :succeeded(asked)
          :equal(values.get(asked.result, "task"), nil, "task")
      end
    end
    requestor:finish()
  end,
}
