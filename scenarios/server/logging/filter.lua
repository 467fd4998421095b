local further = require("scenarios.lib.further")
local logging = require("scenarios.lib.logging")
local logs = require("harness.lua.mcp.logs")

local LETS_THROUGH = "logging:level:lets-through"

---Whether a new client that wants everything gets a message which the level info lets through.
---@param t Context
---@param tool string
local function logs_at_info(t, tool)
  local client = t:client()
  if not protocol.is_modern(t.revision) then
    client:open_stream()
  end
  return values.filter(logging.call(t, client, tool, "debug"), function(log)
    return logs.reaches(log.params.level, "info")
  end)[1]
end

return scenario {
  title = "A tool logs at the level info, when only notices are wanted and when it is wanted",
  since = "2024-11-05",
  official = { "tools-call-with-logging" },
  checks = { "logging:capability:declared", "logging:level:filters", LETS_THROUGH },
  -- Where one level serves for all sessions, other runs would decide whether that shows.
  alone = "always",
  run = function(t)
    local tool, client = logging.tool(t), t:client()
    if not protocol.is_modern(t.revision) then
      client:open_stream()
    end

    if further.is_due(t) then
      -- The rule judges this. It is the highest level, and by the alphabet comes before info.
      logging.call(t, client, tool, "emergency")
    end
    -- The control goes last, since a late message of its own would be taken for the probe's.
    local filtered, probe = logging.call(t, client, tool, "notice")
    local wanted, control = logging.call(t, client, tool, "info")
    t:control(probe)
    t:control(control)
    if t:catalogue_has(3) and not t:stand_in(tool) and (wanted[1] or logs_at_info(t, tool)) then
      local told = wanted[1] or logging.call(t, client, tool, "info")[1]
      t:check(LETS_THROUGH, control)
        :that(told, "the messages at info, which come with the level debug", "none")
    end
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
