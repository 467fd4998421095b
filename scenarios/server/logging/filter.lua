local logging = require("scenarios.lib.logging")
local logs = require("harness.lua.mcp.logs")

return scenario {
  title = "A tool logs at the level info, when only notices are wanted and when it is wanted",
  since = "2024-11-05",
  official = { "tools-call-with-logging" },
  checks = { "logging:capability:declared", "logging:level:filters" },
  run = function(t)
    local tool, client = logging.tool(t), t:client()
    if not protocol.is_modern(t.revision) then
      client:open_stream()
    end

    -- The control goes last, since a late message of its own would be taken for the probe's.
    local filtered, probe = logging.call(t, client, tool, "notice")
    local wanted, control = logging.call(t, client, tool, "info")
    t:control(probe)
    t:control(control)
    if not wanted[1] then
      t:skip(("needs %s to log"):format(tool))
    end

    local below = values.filter(filtered, function(log)
      return not logs.reaches(log.params.level, "notice")
    end)[1]
    t:check("logging:level:filters", probe, below)
      :value(not below, "nothing below notice", "level", values.get(below, "params", "level"))
  end,
}
