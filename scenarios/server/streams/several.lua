local listening = require("scenarios.lib.listening")
local sessions = require("scenarios.lib.sessions")
local traffic = require("scenarios.lib.traffic")

local CHANGED, ROUNDS = "notifications/tools/list_changed", 3

---@return Channel[] streams those that brought the notifications, each once
local function streams_of(notifications, from, is_wanted)
  local streams = {}
  for i = from, #notifications do
    local channel = notifications[i].channel
    streams[#streams + 1] = is_wanted(notifications[i]) and not values.has(streams, channel) and channel
      or nil
  end
  return streams
end

local function check_progress(t, client)
  local calls = {
    client:send("tools/call", sessions.with_progress("a")),
    client:send("tools/call", sessions.with_progress("b")),
  }
  for _, call in ipairs(calls) do
    t:control(call:wait())
  end
  client:request("ping")
  local first_copies = {}
  for _, notification in ipairs(client.notifications) do
    if notification.method == "notifications/progress" then
      local first = first_copies[notification.raw] or notification
      first_copies[notification.raw] = first
      t:check("stream:messages:sent-once", first, notification)
        :that(first.channel == notification.channel, "each message on one stream", "a copy on another")
    end
  end
end

-- Another client's trigger can look like a copy, but hardly in every round.
local function check_changes(t, client)
  local rounds_with_copies, seen = 0, 0
  for _ = 1, ROUNDS do
    local from = #client.notifications + 1
    t:control((listening.change(t, client, "test_trigger_tool_change")))
    if not client:await(CHANGED, seen + 1, traffic.grace_ms(t)) then
      return
    end
    client:request("ping")
    local function is_change(notification)
      return notification.method == CHANGED
    end
    seen = #values.filter(client.notifications, is_change)
    rounds_with_copies = rounds_with_copies
      + (streams_of(client.notifications, from, is_change)[2] and 1 or 0)
  end
  t:check("stream:messages:sent-once")
    :that(rounds_with_copies < ROUNDS, "each change announced on one stream", "on several")
end

-- Two changes may well be announced on two streams.
local function makes_one_change(t)
  return not values.get(t:stand_in("test_trigger_tool_change"), "calls", 2)
end

return scenario {
  title = "A client has two GET streams and several requests open at once",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  official = { "server-sse-multiple-streams" },
  checks = {
    "stream:get:no-responses",
    "stream:get:unrelated-messages",
    "stream:messages:sent-once",
    "stream:resume:names-last-event",
  },
  alone = "with-changes",
  run = function(t)
    local client = t:client()
    local has_stream = client:open_stream()
    if has_stream then
      client:get()
    end
    for _, ping in ipairs({ client:send("ping"), client:send("ping"), client:send("ping") }) do
      t:control(ping:wait())
    end

    if not (t:has_fixture("test_trigger_tool_change") or t:has_fixture("test_tool_with_progress")) then
      t:fixture("test_simple_text")
    end
    if t:has_fixture("test_tool_with_progress") then
      check_progress(t, client)
    end
    if
      has_stream
      and t:has("tools.listChanged")
      and t:has_fixture("test_trigger_tool_change")
      and makes_one_change(t)
    then
      check_changes(t, client)
    end
  end,
}
