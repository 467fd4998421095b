-- Streamable HTTP: the endpoint, what is posted to it, statuses and the two forms of a response.
local refusals = require("requirements.lib.refusals")
local validity = require("harness.lua.mcp.validity")

local PAGE = "basic/transports/streamable-http"
local LEGACY_PAGE = "2025-11-25/basic/transports"

---@type fun(accept?: string): table<string, boolean> media_types false for one that a weight of zero rules out
local accepted = values.once_in_a_row(function(accept)
  local types = {}
  for range in (accept or ""):lower():gmatch("[^,]+") do
    types[range:match("[^;%s]+") or ""] = tonumber(range:match(";[ \t]*q=([%d.]+)") or 1) ~= 0
  end
  return types
end)

requirement "http:request:accepts-both" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  transport = "http",
  statements = { PAGE .. "#sending-messages/3", LEGACY_PAGE .. "#sending-messages-to-the-server/3" },
  summary = "The Accept header of a POST names both JSON and event streams.",
  reading = "A type with q=0 is not accepted, and */* names neither. 2026-07-28 leaves the headers of a "
    .. "notification undefined.",
  on_message = function(check, message)
    if message.kind == "notification" and protocol.is_modern(message.revision) then
      return
    end
    local types = accepted(message.headers.accept)
    local has_both = types["application/json"] and types["text/event-stream"]
    check:value(
      has_both,
      "Accept with application/json and text/event-stream",
      "Accept",
      message.headers.accept
    )
  end,
}

requirement "http:response:reads-both-forms" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  transport = "http",
  statements = { PAGE .. "#sending-messages/10", LEGACY_PAGE .. "#sending-messages-to-the-server/8" },
  summary = "A result reaches the application whether it came as JSON or on an event stream.",
}

---@param check Check
---@param head Side
local function check_media_type(check, head)
  local is_known = head.media_type == "application/json" or head.media_type == "text/event-stream"
  check:value(is_known, "application/json or text/event-stream", "Content-Type", head.headers["content-type"])
end

requirement "http:response:content-type" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  transport = "http",
  statements = {
    PAGE .. "#sending-messages/9",
    LEGACY_PAGE .. "#sending-messages-to-the-server/7",
    "2025-11-25/basic/utilities/tasks#getting-tasks/1",
    "2025-11-25/basic/utilities/tasks#retrieving-task-results/1",
    "2025-11-25/basic/utilities/tasks#input-required-status/3",
  },
  summary = "A request that is served is answered as JSON or as an event stream.",
  reading = "So is one that gets an error which 2026-07-28 gives a status of its own. The answer to a malformed "
    .. "request, such as one with a null id, is not judged.",
  on_error = function(check, response)
    local side, code = response.channel.server, values.get(response.error, "code")
    local has_status = protocol.is_modern_error(code) or code == protocol.METHOD_NOT_FOUND
    if has_status and side.status >= 400 and response.request and protocol.is_modern(response.revision) then
      check_media_type(check, side)
    end
  end,
  on_http_response = function(check, head, opening)
    if opening.kind == "request" and head.status < 300 and not validity.may_be_misread(opening) then
      check_media_type(check, head)
    end
  end,
}

requirement "http:method:unknown-404" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#protocol-version-header/5" },
  provoked = true,
  summary = "A method that the server does not have gets status 404 with -32601.",
  subject_only = true,
  on_flawed = refusals.with({ "unknown-method" }, { protocol.METHOD_NOT_FOUND }, 404),
  -- Some servers give this code for an unknown tool or prompt, and a stream has its status already.
  on_error = function(check, response)
    local request, side = response.request, response.channel.server
    local is_unknown = values.get(response.error, "code") == protocol.METHOD_NOT_FOUND
    if
      is_unknown
      and request
      and (refusals.is_sound(request) or values.get(request.flaws, 1, "kind") == "removed-method")
      and not protocol.NAMED_BY[request.method]
      and side.media_type ~= "text/event-stream"
    then
      check:equal(side.status, 404, "HTTP status")
    end
  end,
}

requirement "http:endpoint:takes-every-post" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#top/1" },
  summary = "The one endpoint takes a POST of any request.",
  on_http_response = function(check, head, opening)
    if opening.kind == "request" and not opening.deliberate and opening.channel.client.verb == "POST" then
      check:that(head.status ~= 405, "POST to be allowed", "HTTP 405")
    end
  end,
}

requirement "http:request:posted-to-endpoint" {
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  transport = "http",
  statements = {
    PAGE .. "#sending-messages/1",
    PAGE .. "#sending-messages/2",
    LEGACY_PAGE .. "#sending-messages-to-the-server/1",
    LEGACY_PAGE .. "#sending-messages-to-the-server/2",
  },
  summary = "Each message is a POST of its own, to the endpoint's URL.",
  on_message = function(check, message)
    check:equal(message.channel.client.verb, "POST", "the HTTP method")
  end,
}

requirement "http:request:json-content-type" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  since = "2025-03-26",
  transport = "http",
  page = "basic/transports",
  summary = "A POST says that its body is application/json.",
  reading = "Only the examples have this header, but common servers refuse a POST without it.",
  on_message = function(check, message)
    check:equal(message.channel.client.media_type, "application/json", "Content-Type")
  end,
}

requirement "http:request:given-headers" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  page = "basic/transports",
  summary = "A header that the application gave goes with each request of the session, whatever its verb.",
  reading = "It is judged once the client has sent the header with initialize.",
  trigger = "a driver that takes headers",
  harm = "outage",
  matters = "Behind a gateway that wants an API key, answers, resumptions or the end of the session are refused.",
  mend = "Build the headers of every POST, GET and DELETE in one place.",
  on_http_request = function(check, head, channel)
    local name = protocol.GIVEN_HEADER:lower()
    local given = values.get(channel.conversation.greeting, "headers", name)
    if given and not channel.is_aside and channel.opening ~= channel.conversation.greeting then
      check:equal(head.headers[name], given, protocol.GIVEN_HEADER)
    end
  end,
}

---@param opening? Message
---@return boolean
local function is_one_way(opening)
  return opening ~= nil
    and opening.kind ~= "request"
    and opening.kind ~= "invalid"
    and not opening.batch
    and opening.channel.client.verb == "POST"
end

requirement "http:notification:202-or-error-status" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  transport = "http",
  statements = {
    PAGE .. "#sending-messages/7",
    PAGE .. "#sending-messages/8",
    LEGACY_PAGE .. "#sending-messages-to-the-server/5",
    LEGACY_PAGE .. "#sending-messages-to-the-server/6",
  },
  summary = "A posted notification or response gets 202 with no body, or else an HTTP error status.",
  on_http_response = function(check, head, opening)
    if is_one_way(opening) then
      local length = head.headers["content-length"]
      check
        :that(
          head.status == 202 or head.status >= 300,
          "HTTP 202, or an error status",
          "HTTP " .. head.status
        )
        :value(head.status ~= 202 or (tonumber(length) or 0) == 0, "no body", "Content-Length", length)
    end
  end,
  on_message = function(check, message)
    if message.channel.server.status == 202 and is_one_way(message.channel.opening) then
      check:that(false, "no body with status 202", message:summary())
    end
  end,
}

requirement "http:legacy-traffic:turned-away" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#earlier-streamable-http-revisions/1" },
  summary = "A modern-only server answers GET and DELETE with 405, and ignores Mcp-Session-Id and Last-Event-ID.",
  reading = "A dual-era server is held only to ignoring Last-Event-ID on a modern request.",
}

requirement "http:origin:validated" {
  level = "MUST",
  role = "server",
  transport = "http",
  statements = { PAGE .. "#security-endpoint/1", LEGACY_PAGE .. "#security-warning/1" },
  summary = "A request from a foreign Origin is not served, whatever its method.",
  partial = "A server that is not on a loopback address, and serves every origin.",
  reading = "Which origins are valid is the server's choice. One on a loopback address has to refuse "
    .. "those of other sites; one elsewhere that serves them is not judged.",
}

requirement "http:origin:refused-403" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  transport = "http",
  statements = { PAGE .. "#security-endpoint/2", LEGACY_PAGE .. "#security-warning/2" },
  summary = "An Origin that is refused gets status 403.",
}

requirement "http:host:validated" {
  level = "POLICY",
  profile = "robustness",
  role = "server",
  since = "2025-03-26",
  transport = "http",
  page = "basic/transports",
  summary = "A server on a loopback address refuses a foreign Host, which is all that shows DNS rebinding "
    .. "when a browser sends no Origin.",
}

requirement "http:deployment:local-and-authenticated" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  transport = "http",
  statements = {
    PAGE .. "#security-endpoint/3",
    PAGE .. "#security-endpoint/4",
    LEGACY_PAGE .. "#security-warning/3",
    LEGACY_PAGE .. "#security-warning/4",
  },
  summary = "A local server listens on loopback alone, and any server authenticates its callers.",
  unobservable = "Both depend on the deployment, and mcpspar contacts no address but the one that it is given.",
}
