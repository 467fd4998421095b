-- Cancelling requests, and giving up on them after a time.

local CANCELLED = "notifications/cancelled"
local MODERN = "2026-07-28/basic/patterns/cancellation#"
local LEGACY = "2025-11-25/basic/utilities/cancellation#"
local STDIO = "2026-07-28/basic/transports/stdio#cancellation/"
local HTTP = "2026-07-28/basic/transports/streamable-http#cancellation/"
local TIMEOUTS = "2025-11-25/basic/lifecycle#timeouts/"

---On HTTP a notice may overtake its request, so there an unknown id proves nothing by itself.
---@param check Check
---@param notice Message
local function check_names_own(check, notice)
  local id, requests = notice.params.requestId, notice.channel.conversation.requests
  local is_made = requests:was_made(notice.from, id)
  local retyped = type(id) == "string" and tonumber(id) or type(id) == "number" and tostring(id)
  local is_ordered = notice.channel.transport == "stdio" and not notice.channel.conversation:has_gap()
  local is_no_id = type(id) ~= "string" and json.type(id) ~= "number"
  if is_made or is_ordered or is_no_id or (retyped and requests:was_made(notice.from, retyped)) then
    check:value(is_made, "the id of a request that the sender made", "requestId", id)
  end
end

local OWN_REQUEST = "A request that was just answered may still be named, since the two can cross."

requirement "cancellation:notice:names-own-request" {
  level = "MUST",
  role = "client",
  statements = { MODERN .. "behavior-requirements/1", LEGACY .. "behavior-requirements/1" },
  summary = "A client cancels only a request that it made and still waits for, by its exact id.",
  reading = OWN_REQUEST,
  methods = { CANCELLED },
  on_notification = check_names_own,
}

requirement "cancellation:notice:server-names-own-request" {
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  statements = { LEGACY .. "behavior-requirements/1" },
  summary = "A server cancels only a request that it made, by its exact id.",
  reading = OWN_REQUEST,
  trigger = "a request that the server cancels, as the fixture test_withdrawn_ping does",
  methods = { CANCELLED },
  on_notification = check_names_own,
}

requirement "cancellation:notice:server-ends-listens-only" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { MODERN .. "top/3", MODERN .. "behavior-requirements/2" },
  summary = "A server sends notifications/cancelled only to end a subscription, naming its listen request.",
  methods = { CANCELLED },
  on_notification = function(check, notice)
    local id, is_listen = notice.params.requestId, false
    for _, listen in pairs(notice.channel.conversation.requests.listens) do
      is_listen = is_listen or values.same(listen.id, id)
    end
    if is_listen or not notice.channel.conversation:has_gap() then
      check:value(is_listen, "the id of a listen request", "requestId", id)
    end
  end,
}

requirement "cancellation:initialize:never" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { LEGACY .. "behavior-requirements/2" },
  summary = "A client does not cancel initialize, not even when it gives up waiting.",
  methods = { CANCELLED },
  on_notification = function(check, notice)
    local request = notice.channel.conversation.requests:with_id("client", notice.params.requestId)
    if request and request.method == "initialize" then
      check:cite(request):that(false, "no cancellation of initialize", "one")
    end
  end,
}

requirement "cancellation:signal:notice-on-stdio" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "stdio",
  needs = { "cancel" },
  statements = { MODERN .. "transport-specific-cancellation/2", STDIO .. "1", MODERN .. "top/1" },
  summary = "On stdio, a client cancels a request with notifications/cancelled.",
}

requirement "cancellation:signal:closes-stream" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  needs = { "cancel" },
  page = "basic/patterns/cancellation#transport-specific-cancellation",
  summary = "On HTTP, a client cancels a request by closing its response stream.",
  reading = "Closing is enough, and a notification is not.",
}

requirement "cancellation:signal:notice-in-session" {
  level = "SHOULD",
  role = "client",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  needs = { "cancel" },
  statements = { "basic/transports#sending-messages-to-the-server/17" },
  summary = "In a legacy session, a client cancels a request with notifications/cancelled, since closing "
    .. "its stream means nothing.",
}

requirement "cancellation:response:late-is-ignored" {
  level = "SHOULD",
  role = "client",
  needs = { "cancel" },
  statements = { MODERN .. "behavior-requirements/4", LEGACY .. "behavior-requirements/5" },
  summary = "A response that comes after its request was cancelled reaches no caller.",
  reading = "The client may log it, or report it as an error outside any call.",
}

requirement "cancellation:race:survived" {
  level = "MUST",
  role = "both",
  statements = { MODERN .. "timing-considerations/1", LEGACY .. "timing-considerations/1" },
  summary = "When a cancellation and a response cross, later requests go on working.",
}

requirement "cancellation:notice:invalid-is-ignored" {
  level = "SHOULD",
  role = "both",
  statements = { MODERN .. "error-handling/1", LEGACY .. "error-handling/1" },
  summary = "A cancellation that is malformed, or names a request that is unknown or over, has no effect.",
  reading = "On HTTP a server may turn it away with an error status.",
}

requirement "cancellation:work:stops" {
  level = "SHOULD",
  role = "server",
  statements = {
    MODERN .. "behavior-requirements/3",
    LEGACY .. "behavior-requirements/4",
    STDIO .. "2",
    HTTP .. "2",
  },
  summary = "A server stops work on a request that is cancelled, whatever its id, and on no other, and "
    .. "does not answer it.",
  reading = "Work that cannot be cancelled may go on, so this is tried only on a fixture that can be.",
}

requirement "cancellation:work:client-stops" {
  level = "SHOULD",
  role = "client",
  through = "2025-11-25",
  needs = { "held-answers" },
  statements = { LEGACY .. "behavior-requirements/4" },
  summary = "A client stops work on a server's request that is cancelled, whatever its id, and on no other, "
    .. "and does not answer it.",
}

requirement "cancellation:work:disconnect-cancels" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { MODERN .. "transport-specific-cancellation/1", HTTP .. "1" },
  summary = "A server takes the closing of a response stream for the cancellation of its request.",
}

requirement "cancellation:work:no-further-messages" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { STDIO .. "3", HTTP .. "3" },
  summary = "Once a server has stopped work on a cancelled request, it sends nothing more for it, on any stream.",
  reading = "One page bans further messages and another lets a server ignore a cancellation, so this only warns.",
}

requirement "cancellation:timeout:per-request" {
  level = "SHOULD",
  role = "client",
  since = "2025-03-26",
  statements = { MODERN .. "timeouts/1", MODERN .. "timeouts/3", TIMEOUTS .. "1", TIMEOUTS .. "3" },
  summary = "A request of any method can be given a timeout of its own, and fails when that passes.",
  partial = "The default timeout, which may be minutes long.",
}

requirement "cancellation:timeout:cancels" {
  level = "SHOULD",
  role = "client",
  since = "2025-03-26",
  statements = { MODERN .. "timeouts/2", TIMEOUTS .. "2" },
  summary = "A request that times out is cancelled, in the way of its revision and transport.",
}

requirement "cancellation:timeout:despite-progress" {
  level = "SHOULD",
  role = "client",
  since = "2025-03-26",
  statements = { MODERN .. "timeouts/4", TIMEOUTS .. "4" },
  summary = "Endless progress does not keep a request from timing out.",
  reading = "The driver's timeout_ms stands for the SDK's limit on a whole call.",
}

requirement "cancellation:timeout:of-server" {
  added = 3,
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  statements = { TIMEOUTS .. "1", TIMEOUTS .. "2", TIMEOUTS .. "3", TIMEOUTS .. "4" },
  summary = "A server's own request has a timeout that progress cannot extend for ever, and is then cancelled.",
  unobservable = "The timeout may be minutes long, and nothing that a client sends can set it.",
}

requirement "cancellation:response:server:late-is-ignored" {
  added = 3,
  level = "SHOULD",
  role = "server",
  through = "2025-11-25",
  statements = { LEGACY .. "behavior-requirements/5" },
  summary = "A response to a request that the server has cancelled is not used.",
  unobservable = "What reaches the code of a tool is internal. cancellation:race:survived checks that it does no harm.",
}

requirement "cancellation:reason:shown" {
  level = "SHOULD",
  role = "both",
  statements = {
    MODERN .. "implementation-notes/1",
    MODERN .. "implementation-notes/2",
    LEGACY .. "implementation-notes/1",
    LEGACY .. "implementation-notes/2",
  },
  summary = "The reason for a cancellation is logged, and the user sees that it was asked for.",
  unobservable = "Logs and user interfaces are not on the wire.",
}

requirement "lifecycle:reconnect:starts-afresh" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  since = "2025-03-26",
  needs = { "reconnect" },
  page = "2025-11-25/basic/lifecycle#initialization",
  summary = "A client that is closed and connected again works as a new one, with nothing left of its session.",
  harm = "outage",
  matters = "A host that reconnects after a fault stays broken until it is restarted.",
  mend = "On close, forget the session id, the agreed version and the ids of the server's requests.",
}

requirement "lifecycle:close:ends-calls" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "client",
  page = "2025-11-25/basic/lifecycle#shutdown",
  summary = "Closing a client ends each call that is under way, and on HTTP cancels it or closes its connection.",
  reading = "Closing the connections is how a client shuts down on HTTP, but no keyword demands it, so "
    .. "this only warns.",
  harm = "waste",
  matters = "The caller waits on a client that is gone, or the server goes on working for it.",
  mend = "On close, fail every pending call and abort its HTTP request.",
}
