local logging = require("scenarios.lib.logging")
local logs = require("harness.lua.mcp.logs")
local probes = require("scenarios.lib.probes")

return scenario {
  title = "Each log level is asked for, and then some that do not exist",
  since = "2024-11-05",
  needs = { "logging" },
  official = { "logging-set-level" },
  checks = { "logging:level:accepted", "logging:level:unknown-32602" },
  run = function(t)
    local client = t:client()
    probes.demand_own_state(t, client, "logging/setLevel")
    t:control(probes.follow_up(client))
    local is_modern = protocol.is_modern(t.revision)
    local function ask(level, bend)
      if is_modern then
        return client:request("server/discover", logging.at_level({}, level), bend)
      end
      return client:request("logging/setLevel", { level = level }, bend)
    end

    local control
    for _, level in ipairs(logs.LEVELS) do
      control = ask(level)
      t:check("logging:level:accepted"):succeeded(control, "asking for the level " .. level)
    end
    if not control.ok then
      return
    end
    for _, level in ipairs({ "verbose", "warn", "INFO", "", 3 }) do
      ask(level, { deliberate = true })
    end
    if is_modern then
      probes.each(t, function(_, request)
        client:request(request.method, request.params, { meta = { [logs.LEVEL_KEY] = "verbose" } })
      end, client)
    end
  end,
}
