local SlowWork = require("scenarios.lib.slow_work")
local further = require("scenarios.lib.further")
local logging = require("scenarios.lib.logging")
local logs = require("harness.lua.mcp.logs")
local probes = require("scenarios.lib.probes")

local ID = "logging:message:only-when-asked"

---On stdio a log message does not name its request, so the tool's are known by what they said before.
---@param t Context
---@param client Client
---@param tool string
---@param known Message[]
local function check_beside_logged_call(t, client, tool, known)
  local work = SlowWork.start(t, client, "logged", { [logs.LEVEL_KEY] = "debug" })
  local heard, call = logging.call(t, client, tool, nil)
  work.call:abort()
  local unheard = values.filter(known, function(log)
    return not values.filter(heard, function(other)
      return values.same(other.params.data, log.params.data)
    end)[1]
  end)
  t:check(ID, work.call, call, heard[1])
    :that(unheard[1], "none of the tool's log messages, though another call has a level", "all of them")
end

return scenario {
  title = "A request without a log level follows one with a level, beside a subscription that has one",
  checks = { "logging:message:on-own-stream", ID },
  run = function(t)
    local tool, client = logging.tool(t), t:client()
    t:control(probes.follow_up(client))
    client
      :send(
        "subscriptions/listen",
        logging.at_level({ notifications = { toolsListChanged = true } }, "debug")
      )
      :await()

    local wanted, control = logging.call(t, client, tool, "debug")
    t:control(control)
    if not wanted[1] then
      t:skip(("needs %s to log"):format(tool))
    end
    local unwanted, call = logging.call(t, client, tool, nil)
    t:control(call)

    t:check(ID, call, unwanted[1]):that(not unwanted[1], "no " .. logs.METHOD, "one")
    local has_slow_work = t:has_fixture("test_slow_tool") and t:has_fixture("test_slow_tool_state")
    if further.is_due(t) and has_slow_work and not (unwanted[1] or t:stand_in("test_slow_tool")) then
      check_beside_logged_call(t, client, tool, wanted)
    end
  end,
}
