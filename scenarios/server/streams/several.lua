local further = require("scenarios.lib.further")
local listening = require("scenarios.lib.listening")
local sessions = require("scenarios.lib.sessions")
local traffic = require("scenarios.lib.traffic")

local ROUNDS = 3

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

---Another client's trigger can look like a copy, but hardly in every round.
---@param t Context
---@param client Client
---@param what string a list, or the URI of a resource
local function check_changes(t, client, what)
  local method, uri = listening.notification_of(what)
  local function is_change(notification)
    return notification.method == method and notification.params.uri == uri
  end
  local is_copied
  for _ = 1, ROUNDS do
    local from, seen = #client.notifications + 1, #listening.heard(client, method)
    t:control((listening.change(t, client, listening.fixture_for(what), uri)))
    if not client:await(method, seen + 1, traffic.grace_ms(t)) then
      return
    end
    client:request("ping")
    is_copied = streams_of(client.notifications, from, is_change)[2] ~= nil
    if not is_copied then
      break
    end
  end
  t:check("stream:messages:sent-once"):that(not is_copied, method .. " on one stream", "on several")
end

---Two changes may well be announced on two streams, and a stand-in may make several.
---@param t Context
---@param client Client
---@return string[] changes that the session has to be told of
local function single_changes(t, client)
  local lists = values.join({ "tools" }, further.cases(t, { "prompts", "resources" }))
  local changes = values.filter(lists, function(list)
    local fixture = listening.fixture_for(list)
    return t:has(list .. ".listChanged")
      and t:has_fixture(fixture)
      and not values.get(t:stand_in(fixture), "calls", 2)
      and (list == "tools" or listening.reaches_session(t, fixture))
  end)
  if further.is_due(t) then
    changes[#changes + 1] = listening.subscribe_to_own(t, client, "streams")
  end
  return changes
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
    for _, what in ipairs(has_stream and single_changes(t, client) or {}) do
      check_changes(t, client, what)
    end
  end,
}
