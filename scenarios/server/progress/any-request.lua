local alike = require("scenarios.lib.alike")
local probes = require("scenarios.lib.probes")

return scenario {
  title = "Each kind of request asks for progress",
  since = "2024-11-05",
  checks = { "progress:token:accepted" },
  run = function(t)
    local count = 0
    probes.each(t, function(client, request, control)
      count = count + 1
      for _, token in ipairs({ count, "token-" .. count }) do
        local params = values.merge(request.params, { _meta = { progressToken = token } })
        alike(t:check("progress:token:accepted"), control, function()
          return client:request(request.method, params)
        end)
      end
    end)
  end,
}
