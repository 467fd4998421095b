local logging = require("scenarios.lib.logging")

return scenario {
  title = "A tool logs for a client that sends a made-up key, and a made-up token",
  since = "2025-03-26",
  widened = { added = 3, since = "2024-11-05" },
  transport = "http",
  run = function(t)
    local tool, client = logging.tool(t), t:client()
    local _, call =
      logging.call(t, client, tool, "debug", { headers = { ["X-Api-Key"] = "mcpspar-made-up-key" } })
    -- The user's own token is already being looked for.
    if not values.get(call, "request", "headers", "authorization") then
      logging.call(t, client, tool, "debug", { headers = { Authorization = "Bearer mcpspar-made-up-token" } })
    end
  end,
}
