local SlowWork = require("scenarios.lib.slow_work")
local cancelling = require("scenarios.lib.own.cancelling")
local listening = require("scenarios.lib.listening")
local probes = require("scenarios.lib.probes")

local ID = 700001

---Of a stand-in, it can only be seen that the others' calls come to their end.
---@param t Context
---@param clients Client[]
local function cancel_stand_in(t, clients)
  local params, calls = { name = "test_slow_tool" }, {}
  for i, client in ipairs(clients) do
    calls[i] = cancelling.start(client, params, ID)
  end
  cancelling.await_start(t, calls[#calls])
  calls[2]:abort()
  if not cancelling.await_end(cancelling.start(clients[2], params)) then
    t:skip('needs the stand-in "slow" to end in time, also beside other calls')
  end
  for _, call in ipairs({ calls[1], calls[3] }) do
    t:renew_deadline()
    if not cancelling.await_end(call) then
      t:check("cancellation:work:stops", calls[2], call)
        :that(false, "another client's call with that id comes to its end", call:describe())
    end
  end
end

---@param t Context
---@param one Client
---@param other Client
local function cancel(t, one, other)
  if t:stand_in(t:fixture("test_slow_tool")) then
    return cancel_stand_in(t, { one, other, t:client() })
  end
  t:fixture("test_slow_tool_state")
  local works =
    { SlowWork.start(t, one, ID), SlowWork.start(t, other, ID), SlowWork.start(t, t:client(), ID) }

  -- Neither the first nor the latest to have that id is the one that is meant.
  works[2].call:abort()

  local check = t:check("cancellation:work:stops", works[2].call)
  check:equal(works[2]:state_after("running"), "stopped", "the state of the cancelled call")
  for _, work in ipairs({ works[1], works[3] }) do
    check:cite(work.call):equal(work:state(), "running", "the state of another client's call with that id")
    work.call:abort()
  end
end

---@param t Context
---@param one Client
---@param other Client
local function progress(t, one, other)
  local params =
    { name = t:fixture("test_tool_with_progress"), arguments = {}, _meta = { progressToken = ID } }
  local alone = t:control(one:request("tools/call", params))

  local calls = { one:send("tools/call", params, { id = ID }), other:send("tools/call", params, { id = ID }) }

  for _, call in ipairs(calls) do
    t:check("progress:token:accepted", alone)
      :succeeded(call:wait(), "a call with another client's id and token")
  end
end

---@param t Context
---@param one Client
---@param other Client
local function subscribe(t, one, other)
  t:fixture("test_trigger_resource_update")
  local uri = listening.resource(t, "shared")
  for _, client in ipairs({ one, other }) do
    if protocol.is_modern(t.revision) then
      listening.open(t, client, { resourceSubscriptions = { uri } }, { id = ID })
    else
      if not client:open_stream() then
        t:not_applicable("the server has no stream for updates")
      end
      t:control(client:request("resources/subscribe", { uri = uri }))
    end
  end
  local check = t:check("subscriptions:resources:updates-delivered")
  check:that(listening.update(t, other, uri), "an update for the second of two subscribers", "none")

  other:close()
  t:control(probes.follow_up(one))
  if not check.broken then
    check:that(listening.update(t, one, uri), "an update for the subscriber that stayed", "none")
  end
end

return scenario {
  title = "Two clients use the same request id, progress token or resource",
  since = "2025-03-26",
  transport = "http",
  added = 3,
  checks = {
    "cancellation:work:stops",
    "progress:token:accepted",
    "subscriptions:resources:updates-delivered",
  },
  cases = {
    cancellation = { run = cancel },
    progress = { run = progress },
    subscription = { run = subscribe, needs = { "resources.subscribe" } },
  },
  circumstances = false,
  alone = "with-changes",
  run = function(t, case)
    local one, other = t:client(), t:client()
    if not (protocol.is_modern(t.revision) or one.session_id) then
      t:not_applicable("the server has no sessions, and so cannot tell its clients apart")
    end
    case.run(t, one, other)
  end,
}
