-- Servers that misuse the event streams of a legacy HTTP session.
local Server = require("peers.server")
local ServerCall = require("peers.server.call")
local Session = require("peers.server.session")
local Stream = require("peers.server.stream")
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")
local verbs = require("peers.server.verbs")

local STREAMS = "server/streams/"

---Sends some of a request's messages on the GET stream too.
local function copying(test)
  return edits.server_sends(function(message, call)
    local outlet = call.id and call:session() and call:session():outlet()
    if outlet and test(message) then
      outlet:send(message)
    end
  end)
end

local function is_progress(message)
  return message.method == "notifications/progress"
end

local function answering_get(status, headers)
  return edits.wrapping(verbs, "get", function(_, call)
    call.http:respond(status, headers, headers and "{}")
  end)
end

local function resuming_off_by(offset)
  return edits.wrapping(Stream, "resume", function(original, stream, exchange, position)
    original(stream, exchange, position + offset)
  end)
end

return {
  {
    requirement = "stream:get:stream-or-405",
    name = "has no route for GET",
    scenario = STREAMS .. "get",
    apply = answering_get(404),
  },
  {
    requirement = "stream:get:stream-or-405",
    name = "answers GET with JSON",
    scenario = STREAMS .. "get",
    apply = answering_get(200, { ["Content-Type"] = "application/json" }),
  },
  {
    requirement = "stream:get:stream-or-405",
    name = "keeps the place of a GET stream that was closed",
    scenario = STREAMS .. "get",
    stalls = true,
    apply = edits.wrapping(verbs, "get", function(original, call, session)
      if session.had_stream then
        return call.http:respond(409)
      end
      session.had_stream = true
      original(call, session)
    end),
  },
  {
    requirement = "stream:get:no-responses",
    name = "copies responses to the GET stream",
    scenario = STREAMS .. "several",
    apply = copying(function(message)
      return message.result
    end),
  },
  {
    requirement = "stream:get:unrelated-messages",
    name = "reports progress on the GET stream",
    scenario = STREAMS .. "several",
    apply = edits.server_sends(function(message, call)
      local outlet = call.id and is_progress(message) and call:session():outlet()
      if outlet then
        outlet:send(message)
        -- The response must not overtake it.
        outlet:ask("ping")
        return false
      end
    end),
  },
  {
    requirement = "stream:messages:sent-once",
    name = "copies progress to the GET stream",
    scenario = STREAMS .. "several",
    apply = copying(is_progress),
  },
  {
    requirement = "stream:messages:sent-once",
    name = "announces a change on every GET stream",
    scenario = STREAMS .. "several",
    apply = edits.wrapping(Server, "publish", function(_, server, method)
      for _, session in pairs(server.sessions) do
        for _, outlet in ipairs(session.outlets) do
          outlet:notify(method)
        end
      end
    end),
  },
  {
    requirement = "stream:messages:sent-once",
    name = "announces only an update on every GET stream",
    scenario = STREAMS .. "several",
    apply = edits.wrapping(Server, "publish", function(original, server, method, params)
      if not (params and params.uri) then
        return original(server, method, params)
      end
      for _, session in pairs(server.sessions) do
        for _, outlet in ipairs(session.outlets) do
          outlet:notify(method, params)
        end
      end
    end),
  },
  {
    requirement = "stream:post:carries-response",
    name = "forgets the response of a stream that it closed",
    scenario = STREAMS .. "polling",
    apply = edits.wrapping(verbs, "get", function(_, call)
      call.http:respond(405)
    end),
  },
  {
    requirement = "stream:post:carries-response",
    name = "closes a stream early in a revision that does not allow it",
    scenario = STREAMS .. "replay",
    revision = "2025-06-18",
    apply = edits.wrapping(Stream, "emit", function(original, stream, fields)
      original(stream, fields)
      stream.exchange:finish()
    end),
  },
  {
    requirement = "stream:post:primed",
    name = "has event ids and no priming event",
    scenario = STREAMS .. "replay",
    apply = edits.wrapping(Stream, "prime", function() end),
  },
  {
    requirement = "stream:post:retry-before-close",
    name = "closes a connection without retry",
    scenario = STREAMS .. "polling",
    apply = edits.wrapping(Stream, "suspend", function(_, stream)
      stream:prime()
      stream.exchange:finish()
    end),
  },
  {
    requirement = "stream:post:outlives-connection",
    name = "takes a lost connection for a cancellation",
    scenario = STREAMS .. "disconnect",
    apply = edits.wrapping(ServerCall, "is_open", function(original, call)
      return original(call) and not call.http.closed
    end),
  },
  {
    requirement = "stream:event-id:unique",
    name = "numbers each stream's events from one",
    scenario = STREAMS .. "replay",
    apply = edits.wrapping(Stream, "event_id", function(_, _, position)
      return tostring(position)
    end),
  },
  {
    requirement = "stream:resume:own-stream-only",
    name = "replays every stream of the session",
    scenario = STREAMS .. "replay",
    apply = edits.wrapping(Stream, "resume", function(_, stream, exchange)
      for _, cursor in pairs(stream.session.cursors) do
        exchange:write(cursor.stream.events[cursor.position])
      end
    end),
  },
  {
    name = "has the client poll its GET stream for each change",
    scenario = { "server/subscriptions", "server/circumstances/two-clients" },
    transport = "http",
    revision = protocol.LEGACY,
    apply = edits.wrapping(Server, "publish", function(_, server, method, params)
      for _, session in pairs(server.sessions) do
        local outlet = session:wants(method, params) and session:outlet()
        if outlet then
          local stream = outlet:make_resumable()
          outlet:notify(method, params)
          stream:suspend(1)
        end
      end
    end),
  },
  {
    name = "refuses a second GET stream, and streams every answer",
    scenario = "server/streams",
    transport = "http",
    revision = protocol.LEGACY,
    apply = function()
      edits.wrapping(verbs, "get", function(original, call, session)
        if session:outlet() and not call.headers["last-event-id"] then
          return call.http:respond(409)
        end
        original(call, session)
      end)()
      edits.server_sends(function(_, call)
        call.http.stream = true
      end)()
    end,
  },
  {
    requirement = "stream:resume:continues",
    name = "replays from the event that was named",
    scenario = STREAMS .. "replay",
    apply = resuming_off_by(-1),
  },
  {
    requirement = "stream:resume:continues",
    name = "skips an event in a replay",
    scenario = STREAMS .. "replay",
    apply = resuming_off_by(1),
  },
  {
    requirement = "stream:resume:continues",
    name = "stores no errors for a replay",
    scenario = STREAMS .. "replay",
    revision = protocol.LEGACY,
    apply = function()
      serving.method("prompts/get", function(usual, call)
        call.http.stream = true
        call:make_resumable():prime()
        usual(call)
      end)()
      edits.wrapping(Stream, "resume", function(original, stream, ...)
        stream.events = values.filter(stream.events, function(event)
          return not event:find('"error"')
        end)
        original(stream, ...)
      end)()
    end,
  },
  {
    requirement = "stream:resume:own-session-only",
    name = "has one store of events for all sessions",
    scenario = STREAMS .. "replay",
    apply = function()
      local cursors = {}
      edits.wrapping(Session, "begin", function(original, ...)
        local session = original(...)
        session.cursors = cursors
        return session
      end)()
    end,
  },
  {
    requirement = "http:stream:ends-after-response",
    name = "leaves a resumed stream open",
    scenario = STREAMS .. "polling",
    revision = protocol.LEGACY,
    stalls = true,
    apply = edits.wrapping(Stream, "resume", function(original, stream, ...)
      stream.is_complete = false
      original(stream, ...)
    end),
  },
  {
    requirement = "stream:get:second-works",
    name = "sends only on a session's first GET stream",
    scenario = STREAMS .. "get",
    stalls = true,
    apply = edits.wrapping(Session, "outlet", function(original, session)
      session.first_outlet = session.first_outlet or original(session)
      return session.first_outlet
    end),
  },
  {
    name = "replays a result with null for a member that it lacked",
    scenario = STREAMS .. "replay",
    transport = "http",
    revision = protocol.LEGACY,
    apply = edits.wrapping(Stream, "resume", function(original, stream, ...)
      for i, event in ipairs(stream.events) do
        stream.events[i] = event:gsub('"content":', '"unset":null,"content":')
      end
      original(stream, ...)
    end),
  },
  {
    name = "replays events without their ids",
    scenario = { STREAMS .. "replay", STREAMS .. "polling" },
    transport = "http",
    revision = protocol.LEGACY,
    apply = edits.wrapping(Stream, "resume", function(original, stream, ...)
      for i, event in ipairs(stream.events) do
        stream.events[i] = event:gsub("^id: [^\n]*\n", "")
      end
      original(stream, ...)
    end),
  },
}
