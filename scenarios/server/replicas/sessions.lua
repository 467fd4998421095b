local replicas = require("scenarios.lib.replicas")

local STICKY = "Legacy clients need sticky sessions, which is legal: the balancer has to send all of a client's "
  .. "requests to one replica, as this run did. "

return scenario {
  title = "A legacy client's requests reach another replica than it shook hands with",
  added = 3,
  since = "2024-11-05",
  through = "2025-11-25",
  transport = "http",
  needs = { "replicas" },
  circumstances = false,
  run = function(t)
    t.balancer.home = 1
    local client = t:client()
    -- On HTTP+SSE, the stream is the session.
    local why = client.sse and "With HTTP+SSE, only the replica that holds the stream can answer."
    local served = not why and replicas.ordinary_requests(t, client) or {}
    for replica = 2, #t.job.urls do
      client.tries_first = replica
      for _, request in ipairs(served) do
        local cursor = values.get(request.control.result, "nextCursor")
        if not client.not_carried_over then
          client:request(request.method, cursor and { cursor = cursor } or request.params)
        end
      end
    end
    client.tries_first = nil
    why = why or client.not_carried_over and ("At %s, %s."):format(t.revision, client.not_carried_over)
    if why then
      t:note(why)
      t:notice(STICKY .. "server/replicas/sessions shows it.")
      t:not_applicable("the server needs sticky sessions. " .. why)
    end
  end,
}
