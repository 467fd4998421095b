local ids = require("scenarios.lib.ids")
local interrogate = require("scenarios.lib.interrogate")
local traffic = require("scenarios.lib.traffic")

return scenario {
  title = "A legacy server makes requests with integer ids beyond 2^53",
  through = "2025-11-25",
  checks = { "jsonrpc:response:client:echoes-large-id" },
  run = function(t)
    interrogate(t, function(ask)
      for _, id in ipairs(ids.LARGE) do
        local response = ask(id, "ping", traffic.grace_ms(t))
        if not response then
          -- A client that is only slow answers this first.
          local late = ask("after " .. id, "ping")
          response = values.get(late, "id") ~= "after " .. id and late or nil
        end
        local is_refusal = response and response.kind == "error" and (response.id or json.null) == json.null
        t:check("jsonrpc:response:client:echoes-large-id"):that(
          is_refusal or values.get(response, "id") == id,
          ("a response with id %d, or a refusal"):format(id),
          response and response:summary() or "none in time"
        )
        if not response then
          return
        end
      end
    end)
  end,
}
