-- The event streams of Streamable HTTP up to 2025-11-25: the GET stream, and that of a request.
local SENDING = "basic/transports#sending-messages-to-the-server/"
local LISTENING = "basic/transports#listening-for-messages-from-the-server/"

---@param channel Channel
---@param verb string
---@return boolean
local function is_stream_of(channel, verb)
  local side = channel.server
  return channel.client.verb == verb and side.status == 200 and side.media_type == "text/event-stream"
end

---@param channel Channel
---@return boolean
local function is_standalone(channel)
  return is_stream_of(channel, "GET") and not channel.client.headers["last-event-id"]
end

requirement "stream:get:accepts-events" {
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { LISTENING .. "1" },
  summary = "The Accept header of a GET names event streams.",
  trigger = "a client that opens the GET stream",
  on_http_request = function(check, head, channel)
    local is_in_session = head.headers["mcp-session-id"] or channel.conversation.agreed_revision
    if head.verb == "GET" and is_in_session and not channel.is_aside then
      local accept = head.headers.accept
      check:value(
        (accept or ""):lower():find("text/event-stream", 1, true),
        "text/event-stream",
        "Accept",
        accept
      )
    end
  end,
}

---@param channel Channel
---@return boolean whether it is a sound request for the standalone stream
local function asks_for_stream(channel)
  local asked, conversation = channel.client, channel.conversation
  return asked.verb == "GET"
    and not (asked.deliberate or asked.headers["last-event-id"] or conversation.is_leaving)
    and (asked.headers.accept or ""):find("text/event-stream", 1, true) ~= nil
    and conversation.is_initialized == true
    and asked.headers["mcp-session-id"] == conversation.session_id
end

requirement "stream:get:stream-or-405" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { LISTENING .. "2", "basic/transports#streamable-http/1" },
  provoked = true,
  summary = "A GET to the URL that takes the POSTs gets an event stream, or else status 405.",
  on_http_exchange = function(check, channel)
    local conversation, status, session =
      channel.conversation, channel.server.status, channel.client.headers["mcp-session-id"]
    if
      check.state[session]
      and status < 300
      and channel.client.verb == "POST"
      and channel.client.seq > check.state[session]
    then
      check:that(false, "an event stream, or status 405", "HTTP 404 for a GET, in a session that goes on")
      check.state[session] = nil
    elseif asks_for_stream(channel) and session and status == 404 then
      -- The session may have expired, which only a later request shows.
      check.state[session] = channel.server.seq
    elseif asks_for_stream(channel) then
      local has_bad_header = status == 400
        and (channel.client.headers["mcp-protocol-version"] or protocol.WITHOUT_HEADER)
          ~= conversation.agreed_revision
      local is_second = status >= 300 and check.state[conversation]
      if not (has_bad_header or is_second or values.has(protocol.GATEWAY_STATUSES, status)) then
        local observed = ("HTTP %d, Content-Type %s"):format(
          status,
          values.show(channel.server.headers["content-type"])
        )
        check:that(is_stream_of(channel, "GET") or status == 405, "an event stream, or status 405", observed)
      end
    end
    check.state[conversation] = check.state[conversation] or is_stream_of(channel, "GET")
  end,
}

requirement "stream:get:second-works" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  page = "basic/transports#listening-for-messages-from-the-server",
  summary = "When a client opens a new GET stream and closes the old, in either order, changes come on the new.",
  reading = "The change is made again until --timeout, since a server may notice the close only when it writes.",
  harm = "wrong-data",
  matters = "After one dropped connection the client hears of no more changes, and nothing tells it so.",
  mend = "Forget a GET stream when it closes, and send on the one that is open.",
}

requirement "stream:get:no-responses" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { LISTENING .. "4" },
  summary = "A GET stream carries no response, unless it resumes the stream of a request.",
  trigger = "a message on the GET stream",
  on_message = function(check, message)
    if is_standalone(message.channel) then
      local is_response = message.kind == "result" or message.kind == "error"
      check:that(not is_response, "only requests and notifications on the GET stream", message:summary())
    end
  end,
}

requirement "stream:get:unrelated-messages" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { LISTENING .. "3" },
  summary = "What belongs to a running request goes on that request's stream, and not on the GET stream.",
  reading = "Progress shows by its token what it belongs to. The progress of a task outlives its request, and "
    .. "is exempt.",
  trigger = "progress on a request",
  methods = { "notifications/progress" },
  on_notification = function(check, progress)
    local cause = progress.cause
    if cause and not (cause.params.task or cause.is_detached or cause.cancelled) then
      check
        :cite(cause)
        :that(not is_standalone(progress.channel), "progress on its request's stream", "on the GET stream")
    end
  end,
}

requirement "stream:get:retry-before-close" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { LISTENING .. "5" },
  summary = "A server that closes the connection of a GET stream, and means to go on, first sends retry.",
  unobservable = "It may also end the stream for good at any time, and the two look the same.",
}

requirement "stream:messages:sent-once" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { "basic/transports#multiple-connections/1", "basic/transports#multiple-connections/2" },
  summary = "With several streams open, each message goes on just one of them.",
  reading = "A server may refuse a second GET stream.",
}

requirement "stream:post:carries-response" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SENDING .. "13" },
  summary = "The stream that a request opens brings its response in the end.",
  reading = "From 2025-11-25 its connection may be closed early, once it has given an event id to resume from.",
  trigger = "a request that is answered with an event stream",
  on_response = function(check, response)
    if response.request and is_stream_of(response.request.channel, "POST") then
      local channel = response.channel
      check:that(not is_standalone(channel), "the response on its request's stream", "on the GET stream")
    end
  end,
  on_unanswered = function(check, request, why)
    local side = request.channel.server
    local may_close = protocol.revision(request.revision).stream_polling or side.ended ~= "clean"
    if
      is_stream_of(request.channel, "POST") and not (why == "ended" and side.last_event_id and may_close)
    then
      check:that(false, "a response on the stream", why == "ended" and "the stream ended" or "none in time")
    end
  end,
}

requirement "stream:post:primed" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { SENDING .. "9" },
  summary = "A request's stream begins with an event that has an id and no data.",
  reading = "Resumption is optional, so a stream whose events have no ids need not be primed. Nor need the "
    .. "answer to an initialize that asks for another version.",
  trigger = "a stream whose events have ids",
  on_message = function(check, message)
    local side = message.channel.server
    local asked = values.get(message.channel.opening, "params", "protocolVersion") or message.revision
    if is_stream_of(message.channel, "POST") and side.last_event_id and asked == message.revision then
      local first = assert(side.first_event)
      check:value(
        first.id and not (first.data or ""):find("%S"),
        "an id and empty data",
        "the first event",
        first
      )
    end
  end,
}

requirement "stream:post:retry-before-close" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { SENDING .. "11" },
  summary = "A server that closes a request's connection before the response first sends a retry field.",
  trigger = "the fixture test_reconnection",
  on_unanswered = function(check, request, why)
    local side = request.channel.server
    if why == "ended" and side.ended == "clean" and side.last_event_id then
      check:that(side.retry_ms, "a retry field before the connection closes", "none")
    end
  end,
}

requirement "stream:post:outlives-connection" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SENDING .. "16" },
  summary = "A request goes on when its connection is lost.",
}
