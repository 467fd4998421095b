-- The event stream that answers a POST: what it may carry, how it is spelled, and how it ends.
local PAGE = "basic/transports/streamable-http"

---@param check Check
---@param notification Message
---@param request Message the one whose stream it came on
local function check_own_progress(check, notification, request)
  check:cite(request):equal(notification.params.progressToken, request.meta.progressToken, "progressToken")
end

requirement "http:stream:related-notifications" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#receiving-messages/1" },
  summary = "The notifications on a request's stream are about that request.",
  partial = "Which request a log message is about.",
  reading = "Progress has the request's token, a listen stream has no progress or logs, and no other stream "
    .. "has a subscription's notifications. A tool call may announce a change that it made.",
  trigger = "a notification on a response stream, as the fixture test_tool_with_progress sends",
  on_notification = function(check, notification)
    local request, method = notification.channel.opening, notification.method
    if not request then
      return
    end
    local is_related
    if request.method == "subscriptions/listen" then
      is_related = method ~= "notifications/progress" and method ~= "notifications/message"
    elseif method == "notifications/progress" then
      return check_own_progress(check, notification, request)
    else
      is_related = notification.meta[META.subscription_id] == nil
        and (request.method == "tools/call" or not protocol.FILTER_MEMBER[method])
    end
    check:cite(request):that(is_related, "only what belongs to " .. request:summary(), notification:summary())
  end,
}

requirement "http:stream:related-messages" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { "2025-11-25/basic/transports#sending-messages-to-the-server/14" },
  summary = "The messages on a legacy request's stream are about that request.",
  partial = "Messages other than progress, which do not show what they are about.",
  reading = "Only progress shows which request it is about. The stream of a request about a task may carry "
    .. "that task's progress.",
  trigger = "progress on a response stream, as the fixture test_tool_with_progress sends",
  methods = { "notifications/progress" },
  on_notification = function(check, notification)
    local request = notification.channel.opening
    if request and request.kind == "request" and not request.batch and not request.method:find("^tasks/") then
      check_own_progress(check, notification, request)
    end
  end,
}

requirement "http:stream:ends-after-response" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  transport = "http",
  statements = {
    PAGE .. "#receiving-messages/3",
    "2025-11-25/basic/transports#sending-messages-to-the-server/15",
  },
  provoked = true,
  summary = "A request's stream ends once its response has been sent.",
  subject_only = true,
  -- Progress and log messages that come late have requirements of their own.
  on_message = function(check, message)
    local request = message.channel.opening
    local is_late = message.method
      and request
      and not request.batch
      and request.response
      and request.response.channel == message.channel
    if
      is_late
      and message.method ~= "notifications/progress"
      and message.method ~= "notifications/message"
    then
      ---@cast request -nil
      check:cite(request.response):that(false, "nothing after the response", message:summary())
    end
  end,
}

requirement "http:stream:unbuffered" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#receiving-messages/4" },
  summary = "An event stream comes with X-Accel-Buffering: no, so that proxies pass it on at once.",
  trigger = "a request that is answered with an event stream",
  on_http_response = function(check, head, opening)
    if head.media_type == "text/event-stream" and opening.meta[META.protocol_version] == opening.revision then
      local header = head.headers["x-accel-buffering"]
      check:equal(header and header:lower(), "no", "X-Accel-Buffering")
    end
  end,
}

requirement "http:stream:reads-any-spelling" {
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  transport = "http",
  page = "basic/transports",
  summary = "An event stream is read in every spelling that the SSE standard allows: any line end, a "
    .. "byte-order mark, comments, data over several lines, and other fields.",
  reading = "MCP takes event streams from the HTML standard, so what that demands of a reader is demanded "
    .. "here.",
}

requirement "http:stream:lost-request-reissued" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  page = "changelog#major-changes",
  summary = "When a stream ends without its response, the client asks again under a new id, and does not "
    .. "try to resume.",
  reading = "Only the changelog demands the new request, and a call may not be safe to repeat, so an error "
    .. "for the caller will do. No time is set, so a client that is still waiting is judged by "
    .. "jsonrpc:request:fails-when-lost instead.",
}

requirement "jsonrpc:request:fails-alone" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "client",
  since = "2025-03-26",
  transport = "http",
  page = "basic/transports",
  summary = "An HTTP error for one request does not cost the client the answers to its others.",
  reading = "No statement forbids giving the whole connection up, so this only warns.",
  harm = "outage",
  matters = "One 500 from a proxy fails every call that is under way, though the server completes them.",
  mend = "Fail only the request whose POST met with the error.",
}

requirement "jsonrpc:request:fails-when-lost" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  page = "basic/transports",
  summary = "When an HTTP exchange, a stream or a process ends and a request cannot be resumed, its caller is "
    .. "not left waiting.",
}
