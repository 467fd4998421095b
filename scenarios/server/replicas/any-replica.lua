local replicas = require("scenarios.lib.replicas")

return scenario {
  title = "Ordinary requests reach a replica that has seen none of the client's earlier ones",
  added = 3,
  transport = "http",
  needs = { "replicas" },
  circumstances = false,
  checks = { "replicas:request:any-replica" },
  run = function(t)
    local client = t:client({ replica = 1 })
    -- The replicas may remember this client from an earlier run.
    client.info = values.merge(client.info, { name = "mcpspar-client-" .. math.random(1 << 30) })
    local served = replicas.ordinary_requests(t, client)

    for replica = 2, #t.job.urls do
      client.tries_first = replica
      for _, request in ipairs(served) do
        t:control(client:request(request.method, request.params))
      end
    end
  end,
}
