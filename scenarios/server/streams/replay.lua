local event_ids = require("harness.lua.trace.event_ids")
local further = require("scenarios.lib.further")
local listening = require("scenarios.lib.listening")
local probes = require("scenarios.lib.probes")
local sessions = require("scenarios.lib.sessions")
local syntax = require("harness.lua.mcp.syntax")
local traffic = require("scenarios.lib.traffic")

local OWN_STREAM = "stream:resume:own-stream-only"

---@param resumed Call
---@return any[] messages so far
local function replayed_on(resumed)
  local replayed = {}
  for _, event in ipairs(resumed.channel.server.replayed or {}) do
    replayed[#replayed + 1] = json.decode(event.data or "")
  end
  for _, message in ipairs(resumed.messages) do
    replayed[#replayed + 1] = message.value
  end
  return replayed
end

---@param client Client
---@param event_id string
---@return any[]? replayed the messages that had come by the end of a further request; nil if it was refused
---@return Call resumed
local function resume(client, event_id)
  local resumed = client:get({ headers = { ["Last-Event-ID"] = event_id } })
  client:request("ping")
  local replayed = replayed_on(resumed)
  resumed:disconnect()
  return (resumed.status or 200) == 200 and replayed or nil, resumed
end

---@param call Call
---@param value any
---@return integer? place among the call's messages, if it is one that no other call could have
local function place_in(call, value)
  for place, message in ipairs(call.messages) do
    if
      (message.kind ~= "notification" or message.params.progressToken)
      and event_ids.digest_of(message.raw) == event_ids.digest_of(json.encode(value))
    then
      return place
    end
  end
end

---@param check Check
---@param replayed any[]
---@param other Call
local function check_none_of(check, replayed, other)
  local foreign = values.filter(replayed, function(value)
    return place_in(other, value)
  end)[1]
  check:cite(other):value(not foreign, "nothing of another stream", "it replayed", foreign)
end

---@param t Context
---@param first Call whose first message is the last that the client admits to
---@param replayed any[]
---@param resumed Call
local function check_continues(t, first, replayed, resumed)
  local places, due = json.array(), json.array()
  for _, value in ipairs(replayed) do
    places[#places + 1] = place_in(first, value)
  end
  for place, message in ipairs(first.messages) do
    local is_due = place > 1 and message.event_id and place_in(first, message.value) and #due < #places
    due[#due + 1] = is_due and place or nil
  end
  -- A server may keep only responses.
  if places[1] and not values.same(places, { #first.messages }) then
    t:check("stream:resume:continues", first, resumed)
      :equal(places, due, "after the stream's first message, those replayed are numbers")
  end
end

---@param t Context
---@param client Client
---@return string? id of an event on the GET stream, which is closed again
local function event_of_get_stream(t, client)
  if not client:open_stream() then
    return nil
  end
  local side, uri = client.stream.channel.server, listening.subscribe_to_own(t, client, "resumed")
  if uri then
    listening.change(t, client, listening.fixture_for(uri), uri)
    client:await(listening.UPDATED, 1, traffic.grace_ms(t))
  end
  client.stream:disconnect()
  return side.last_event_id
end

---A store may keep results and not errors.
---@param t Context
---@param client Client
local function check_error_replayed(t, client)
  ---@return boolean? is_replayed nil if its stream cannot be resumed before the response
  local function replays_response(call)
    local event_id = values.get(call.channel.server, "first_event", "id")
    if
      not (syntax.for_header(event_id) and call.response and (call.response.event_id or event_id) ~= event_id)
    then
      return nil
    end
    local resumed = client:get({ headers = { ["Last-Event-ID"] = event_id } })
    local function has_response()
      return values.filter(replayed_on(resumed), function(value)
        return place_in(call, value) == #call.messages
      end)[1] ~= nil
    end
    client:wait(function()
      return has_response() or resumed:is_over()
    end, traffic.grace_ms(t))
    resumed:disconnect()
    return has_response()
  end
  local served = client:request("prompts/get", { name = "test_simple_prompt" })
  local refused = client:request("prompts/get", { name = "test_unrenderable_prompt" })
  if refused.error and replays_response(served) then
    t:check("stream:resume:continues", served, refused)
      :that(replays_response(refused) ~= false, "an error is replayed, as a result is", "it is not")
  end
end

return scenario {
  title = "After several requests, a client resumes the first stream and its GET stream, and another session tries to",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = {
    "stream:event-id:unique",
    "stream:resume:continues",
    "stream:resume:names-last-event",
    "stream:resume:own-session-only",
    OWN_STREAM,
  },
  run = function(t)
    local client = t:client()
    -- A store that all sessions share may key its streams by the request's id, and so mix in those of other runs.
    probes.use_rare_ids(client)
    local send = sessions.longest_stream(t, client)
    local of_get = further.is_due(t) and event_of_get_stream(t, client)
    local first, beside = send("first"), further.is_due(t) and send("beside")
    t:control(first:wait())
    local second = t:control(send("second"):wait())
    local middle = first.messages[2] and first.messages[1].event_id
    local event_id = middle or values.get(first.channel.server, "first_event", "id")
    if not syntax.for_header(event_id) then
      t:skip("needs a server whose events have ids")
    end

    local replayed, resumed = resume(client, event_id)

    if not replayed then
      return t:skip("needs a server that resumes streams; the GET met with " .. resumed:describe())
    end
    check_none_of(t:check(OWN_STREAM, first), replayed, second)
    if beside then
      check_none_of(t:check(OWN_STREAM, first), replayed, beside:wait())
      if t:has_fixture("test_simple_prompt") and t:has_fixture("test_unrenderable_prompt") then
        check_error_replayed(t, client)
      end
    end
    if of_get and syntax.for_header(of_get) then
      check_none_of(t:check(OWN_STREAM, client.stream), resume(client, of_get) or {}, second)
    end
    if middle and t:catalogue_has(3) then
      check_continues(t, first, replayed, resumed)
      local stranger = client.session_id and not t.circumstances and t:client()
      if stranger then
        probes.use_rare_ids(stranger)
        local leaked, stolen = resume(stranger, event_id)
        check_none_of(t:check("stream:resume:own-session-only", stolen), leaked or {}, first)
      end
    end
  end,
}
