local probes = require("scenarios.lib.probes")
local terms = require("peers.tasks.terms")

return scenario {
  title = "Requests for which the server declares no tasks have the task parameter",
  since = "2025-11-25",
  through = "2025-11-25",
  run = function(t)
    probes.each(t, function(client, request, control)
      if not terms.takes(t.capabilities, request.method) then
        local params = values.merge(request.params, { task = { ttl = 60000 } })
        local call = client:request(request.method, params, { deliberate = true })
        t:check("legacy-tasks:capability:parameter-ignored", control)
          :succeeded(call)
          :equal(values.get(call.result, "task"), nil, "task")
      end
    end)
  end,
}
