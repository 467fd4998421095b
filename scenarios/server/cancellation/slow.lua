local SlowWork = require("scenarios.lib.slow_work")
local cancelling = require("scenarios.lib.own.cancelling")
local further = require("scenarios.lib.further")
local probes = require("scenarios.lib.probes")

local STOPS, IGNORED = "cancellation:work:stops", "cancellation:notice:invalid-is-ignored"
local NEAR_MISS_SINCE = 3

---In a legacy session its stream is left open, so that a response would be seen.
---@param client Client
---@param call Call
local function cancel(client, call)
  if protocol.is_modern(client.revision) then
    call:abort()
  else
    client:notify("notifications/cancelled", { requestId = call.id, reason = "no longer needed" })
  end
end

---@param client Client
---@param work SlowWork one that is known to have stopped
---@return Message? progress reported for it since
local function progress_since(client, work)
  return values.filter(client.notifications, function(notification)
    return notification.params.progressToken == work.token and notification.seq > work.asked.response.seq
  end)[1]
end

---Sends what a careless server takes for the cancellation of a call: one of an id that only looks like the call's,
---one of no id, and one from another session.
---@param t Context
---@param call Call whose id is a number
---@return Call[] notices
local function cancel_near_misses(t, call)
  local client, notices = call.client, {}
  local function send(sender, id)
    table.insert(notices, sender:notify("notifications/cancelled", { requestId = id }, { deliberate = true }))
  end
  if cancelling.is_visible(t, client) and t:catalogue_has(NEAR_MISS_SINCE) then
    send(client, tostring(call.id))
    send(client, nil)
    if client.session_id and further.is_due(t) then
      send(t:client(), call.id)
    end
  end
  return notices
end

---@param t Context
local function with_stand_in(t)
  local client = t:client()
  if not cancelling.is_visible(t, client) then
    t:skip("needs the fixture test_slow_tool_state, since nothing can be seen here of a cancelled call")
  end
  local cancelled = cancelling.try(t, client, { name = "test_slow_tool" }, cancelling.IDS)
  if not cancelled then
    return t:skip('needs the stand-in "slow" to take a second or more, and to end in time')
  end
  cancelling.judge(t, cancelled)
end

return scenario {
  title = "Three slow calls, whose ids are a number, a string and zero, are cancelled one by one",
  since = "2024-11-05",
  checks = {
    "cancellation:notice:invalid-is-ignored",
    "cancellation:work:disconnect-cancels",
    "cancellation:work:no-further-messages",
    "cancellation:work:stops",
  },
  run = function(t)
    if t:stand_in(t:fixture("test_slow_tool")) then
      return with_stand_in(t)
    end
    t:fixture("test_slow_tool_state")
    local client, works = t:client(), {}
    for i, id in ipairs(cancelling.IDS) do
      -- A call that has sent nothing yet has to be stopped too.
      local is_quiet = i == 2 and t:catalogue_has(NEAR_MISS_SINCE)
      works[i] = SlowWork.start(t, client, id, is_quiet and {} or nil)
    end

    local strays = {}
    for i, work in ipairs(works) do
      local before = work:state()
      t:check(strays[1] and IGNORED or STOPS, work.call, table.unpack(strays))
        :equal(before, "running", "before its cancellation, the state")
      -- They have had time to act once the next cancellation has.
      strays = i == #works - 1 and cancel_near_misses(t, works[#works].call) or {}
      local check = t:check(STOPS, work.call)
      cancel(client, work.call)
      local state = work:state_after("running")
      check:cite(work.asked):equal(state, "stopped", "the state")
      t:check("cancellation:work:disconnect-cancels", work.call, work.asked)
        :equal(state, "stopped", "the state")
      if state ~= "stopped" then
        return
      end
    end

    t:control(probes.follow_up(client))
    for _, work in ipairs(works) do
      local response = work.call.request.response
      t:check(STOPS, work.call, response):that(not response, "no response", response and response:summary())
      local later = response or progress_since(client, work)
      t:check("cancellation:work:no-further-messages", work.call, later)
        :that(not later, "nothing more", later and later:summary())
    end
  end,
}
