-- Taking an event stream up again, in Streamable HTTP up to 2025-11-25.
local SENDING = "basic/transports#sending-messages-to-the-server/"
local RESUMING = "basic/transports#resumability-and-redelivery/"
local EARLIEST_SHARE = 0.9

requirement "stream:event-id:unique" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { RESUMING .. "1" },
  summary = "No two events of a session have the same id.",
  reading = "An event that is replayed on a resumed stream keeps its id.",
  trigger = "a stream whose events have ids",
  on_message = function(check, message)
    local side = message.channel.server
    if side.last_event_id then
      check:value(
        not side.reused_event_id,
        "a new id for each event",
        "a second event with the id",
        side.reused_event_id
      )
    end
  end,
}

requirement "stream:event-id:names-stream" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { RESUMING .. "2" },
  summary = "An event id tells the server which stream it is of.",
  unobservable = "The id is opaque. What follows from getting it wrong is stream:resume:own-stream-only.",
}

requirement "stream:resume:own-stream-only" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { RESUMING .. "4" },
  provoked = true,
  summary = "A resumed stream replays nothing that belongs to another stream.",
  subject_only = true,
  on_response = function(check, response)
    local resumed = response.channel.resumes
    if resumed and response.request and not resumed.batch then
      check:cite(resumed):equal(response.id, resumed.id, "the response to the id")
    end
  end,
}

requirement "stream:resume:own-session-only" {
  added = 3,
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  page = "basic/transports#resumability-and-redelivery",
  summary = "An event id of one session replays nothing to another.",
  reading = "Event ids are unique only within a session, so another session's stream is a different stream.",
  harm = "security",
  matters = "A client that knows or guesses an event id reads the results of another user's calls.",
  mend = "Keep a store of events for each session, or check that the stream of a Last-Event-ID is the session's own.",
}

requirement "stream:resume:continues" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  page = "basic/transports#resumability-and-redelivery",
  summary = "A replay begins right after the event that Last-Event-ID names, and keeps the order of the stream.",
  reading = "A server may also replay nothing, or only the response.",
  harm = "wrong-data",
  matters = "A client that resumes a stream gets a message twice, or out of order, or never.",
  mend = "Replay the stream's events in the order in which they were stored, from the one after that id.",
}

requirement "stream:resume:reconnects" {
  level = "SHOULD",
  role = "client",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { SENDING .. "10" },
  summary = "When the server closes a stream's connection after an event id, the client comes back for the response.",
}

requirement "stream:resume:waits-for-retry" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { SENDING .. "12" },
  provoked = true,
  summary = "A client comes back no sooner than the retry field says.",
  reading = "Coming back later passes, and timers may fire up to a tenth early. A second retry is longer than "
    .. "the client's first wait, so that a fixed delay of its own shows. As in any event stream, a retry "
    .. "holds until there is another.",
  settings = { sse_retry_ms = 300 },
  subject_only = true,
  on_http_request = function(check, head, channel)
    local stream = values.get(channel.resumes, "channel", "server")
    if stream and stream.retry_ms and stream.ms and stream.last_event_id == head.headers["last-event-id"] then
      local waited = head.ms - stream.ms
      check:that(
        waited >= stream.retry_ms * EARLIEST_SHARE,
        ("a wait of %g ms"):format(stream.retry_ms),
        ("%.0f ms"):format(waited)
      )
    end
  end,
}

requirement "stream:resume:names-last-event" {
  level = "SHOULD",
  role = "client",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { RESUMING .. "3" },
  provoked = true,
  summary = "A client resumes a stream with a GET whose Last-Event-ID is the last id that it got.",
  reading = "After a broken connection it may also give up.",
  subject_only = true,
  on_http_request = function(check, head, channel)
    local id, log = head.headers["last-event-id"], channel.conversation.events
    if id and id ~= "" and log and channel.conversation:is_whole() then
      check:value(
        log.digests[id] or log.older:has("", id),
        "the id of an event of this session",
        "Last-Event-ID",
        id
      )
    end
  end,
}
