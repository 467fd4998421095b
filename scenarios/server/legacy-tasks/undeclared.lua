local probe_undeclared = require("scenarios.lib.tasks.legacy_undeclared")
local probes = require("scenarios.lib.probes")

return scenario {
  title = "Requests for which the server declares no tasks have the task parameter",
  since = "2025-11-25",
  through = "2025-11-25",
  checks = { "legacy-tasks:capability:none-declared", "legacy-tasks:capability:parameter-ignored" },
  run = function(t)
    probes.each(t, function(client, request, control)
      probe_undeclared(t, t.capabilities.tasks, request, control, function(params)
        return client:request(request.method, params, { deliberate = true })
      end)
    end)
  end,
}
