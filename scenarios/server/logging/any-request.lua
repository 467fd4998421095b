local further = require("scenarios.lib.further")
local logging = require("scenarios.lib.logging")
local probes = require("scenarios.lib.probes")

-- The rules judge what is logged. On an ordinary server, that is how they get to see a log message.
return scenario {
  title = "Each kind of request is made with all logs wanted, and with next to none, beside a subscription",
  since = "2024-11-05",
  needs = { "logging" },
  added = 3,
  circumstances = false,
  checks = { "logging:level:filters" },
  -- Where one level serves for all sessions, other runs would decide whether that shows.
  alone = "always",
  run = function(t)
    if not further.is_in_full(t) then
      t:not_applicable("it is played at the newest revision of each era")
    end
    local client, is_modern = t:client(), protocol.is_modern(t.revision)
    probes.demand_own_state(t, client, "logging/setLevel")
    if is_modern then
      t:control(probes.follow_up(client))
      client:listen({ toolsListChanged = true })
    else
      client:open_stream()
    end
    probes.each(t, function(_, request)
      for _, level in ipairs({ "debug", "emergency" }) do
        if not is_modern then
          client:request("logging/setLevel", { level = level })
        end
        client:request(
          request.method,
          is_modern and logging.at_level(request.params, level) or request.params
        )
      end
    end, client)
  end,
}
