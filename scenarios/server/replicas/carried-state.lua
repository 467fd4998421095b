local replicas = require("scenarios.lib.replicas")

return scenario {
  title = "A cursor, a requestState and a task go from each replica to the next",
  added = 3,
  transport = "http",
  needs = { "replicas" },
  circumstances = false,
  checks = {
    "replicas:cursor:carries-over",
    "replicas:input-round:carries-over",
    "replicas:task:carries-over",
  },
  run = function(t)
    local client, count, has_any = replicas.client(t), #t.job.urls, false
    for replica = 1, count do
      t.balancer.home = replica
      for _, step in ipairs(replicas.begin_exchanges(t, client)) do
        has_any = client:request(step.method, step.params).ok or has_any
      end
    end
    if not has_any then
      t:skip(
        "needs a listing of several pages, or a fixture or a read-only --call tool that asks for input or makes a task"
      )
    end
  end,
}
