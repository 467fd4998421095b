-- Servers that are wrong about Origin, statuses or event streams.
local Exchange = require("peers.server.exchange")
local edits = require("peers.reference.faults.edits")
local origin = require("peers.server.features.origin")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")

local ORIGIN, STREAMS = "server/http/origin", "server/http/streams"
local LEGACY_TRAFFIC, NOTIFICATIONS = "server/http/legacy-traffic", "server/jsonrpc/notifications"

local function with_status(old, new, body)
  return edits.wrapping(Exchange, "respond", function(original, exchange, status, ...)
    if status == old then
      return original(exchange, new, {}, body)
    end
    original(exchange, status, ...)
  end)
end

local function overlooking_origin(test)
  return edits.wrapping(origin, "has_foreign_origin", function(original, call)
    return original(call) and not test(call)
  end)
end

local function modern_only(apply)
  return function()
    serving.with_options({ era = "modern" })()
    return apply and apply()
  end
end

local misdirected_progress = serving.sending("notifications/progress", function(params)
  params.progressToken = "first"
end)

return {
  {
    requirement = "http:origin:validated",
    name = "checks Origin only on its first method",
    scenario = ORIGIN,
    apply = overlooking_origin(function(call)
      return call.method == "tools/call"
    end),
  },
  {
    requirement = "http:origin:validated",
    name = "checks Origin only on a POST",
    scenario = ORIGIN,
    revision = protocol.LEGACY,
    apply = overlooking_origin(function(call)
      return not call.message
    end),
  },
  {
    requirement = "http:origin:validated",
    name = "opens an HTTP+SSE stream for any Origin",
    scenario = ORIGIN,
    revision = "2024-11-05",
    apply = overlooking_origin(function(call)
      return not call.message
    end),
  },
  {
    requirement = "http:origin:validated",
    name = "takes any Origin that begins with localhost",
    scenario = ORIGIN,
    apply = overlooking_origin(function(call)
      return call.headers.origin:find("^http://localhost")
    end),
  },
  {
    requirement = "http:origin:validated",
    name = "only compares Origin with Host",
    scenario = ORIGIN,
    apply = edits.wrapping(origin, "screen", function(original, call)
      return call.headers.origin ~= "http://" .. call.headers.host and original(call)
    end),
  },
  {
    requirement = "http:origin:refused-403",
    name = "refuses an Origin with 400",
    scenario = ORIGIN,
    apply = with_status(403, 400),
  },
  {
    requirement = "http:host:validated",
    name = "takes any Host",
    scenario = ORIGIN,
    apply = edits.wrapping(origin, "has_foreign_host", function() end),
  },
  {
    name = "refuses a foreign Host with 421, and GET before it looks at Origin",
    scenario = ORIGIN,
    transport = "http",
    apply = server_takes(function(call)
      local status = origin.has_foreign_host(call) and 421 or call.method == "GET" and 405
      return status and not call.http:respond(status)
    end),
  },
  {
    requirement = "http:endpoint:takes-every-post",
    name = "wants tool calls at another URL",
    scenario = "server/jsonrpc/concurrent",
    apply = server_takes(function(call)
      return call.method == "tools/call" and not call.http:respond(405)
    end),
  },
  {
    requirement = "http:notification:202-or-error-status",
    name = "accepts a notification with 204",
    scenario = NOTIFICATIONS,
    apply = with_status(202, 204),
  },
  {
    requirement = "http:notification:202-or-error-status",
    name = "says Accepted in a chunked body",
    scenario = NOTIFICATIONS,
    apply = server_takes(function(call)
      if call.message and call.message.kind == "notification" then
        call.http:begin(202, { ["Content-Type"] = "text/plain" })
        call.http:write("Accepted")
        return not call.http:finish()
      end
    end),
  },
  {
    requirement = "http:notification:202-or-error-status",
    name = "refuses a notification with status 200",
    scenario = NOTIFICATIONS,
    apply = server_takes(function(call)
      return call.method == "tools/list" and not call.id and not call:error(protocol.INVALID_REQUEST)
    end),
  },
  {
    name = "calls its empty 202 an event stream",
    scenario = NOTIFICATIONS,
    transport = "http",
    apply = server_takes(function(call)
      local is_notification = call.message and call.message.kind == "notification"
      local head = { ["Content-Type"] = "text/event-stream", ["X-Accel-Buffering"] = "no" }
      return is_notification and not call.http:respond(202, head)
    end),
  },
  {
    name = "limits the rate of requests for prompts",
    scenario = { "server/http/routing-mismatch/no-name", "server/prompts/refusals" },
    transport = "http",
    revision = protocol.MODERN,
    apply = server_takes(function(call)
      -- The limit happens to be reached at each probe.
      local name = call.headers["mcp-name"]
      local is_probe = call.method == "prompts/get" and (not name or name:find("absent"))
      local state = call.server.state
      state.is_limited = is_probe and not state.is_limited
      return state.is_limited and not call.http:respond(429)
    end),
  },
  {
    name = "wants a wider scope for any read",
    scenario = { "server/jsonrpc/concurrent", "server/resources/missing" },
    transport = "http",
    apply = server_takes(function(call)
      return call.method == "resources/read" and not call.http:respond(403)
    end),
  },
  {
    name = "is modern only, and turns legacy traffic away",
    scenario = { LEGACY_TRAFFIC, "server/http/version-mismatch" },
    transport = "http",
    apply = modern_only(),
  },
  {
    requirement = "http:legacy-traffic:turned-away",
    name = "answers GET with 404",
    scenario = LEGACY_TRAFFIC,
    apply = modern_only(with_status(405, 404)),
  },
  {
    requirement = "http:legacy-traffic:turned-away",
    name = "echoes a session id",
    scenario = LEGACY_TRAFFIC,
    apply = modern_only(server_takes(function(call)
      call.http.headers["Mcp-Session-Id"] = call.headers["mcp-session-id"]
    end)),
  },
  {
    requirement = "http:legacy-traffic:turned-away",
    name = "refuses Last-Event-ID",
    scenario = LEGACY_TRAFFIC,
    apply = server_takes(function(call)
      return call.headers["last-event-id"] and not call.http:respond(400)
    end),
  },
  {
    requirement = "http:headers:version-mismatch-32020",
    name = "is modern only, and does without the version header",
    scenario = "server/http/version-mismatch/no-header",
    apply = modern_only(server_takes(function(call)
      call.headers["mcp-protocol-version"] = call.headers["mcp-protocol-version"] or protocol.MODERN
    end)),
  },
  {
    requirement = "http:stream:related-notifications",
    name = "sends one call's progress on another's stream",
    scenario = STREAMS,
    apply = misdirected_progress,
  },
  {
    requirement = "http:stream:related-notifications",
    name = "puts a change on the stream of a discovery",
    scenario = STREAMS,
    apply = server_takes(function(call)
      return call.method == "server/discover" and call:notify("notifications/tools/list_changed")
    end),
  },
  {
    requirement = "http:stream:related-messages",
    name = "sends one legacy call's progress on another's stream",
    scenario = STREAMS,
    apply = misdirected_progress,
  },
  {
    requirement = "http:stream:ends-after-response",
    name = "leaves a stream open",
    scenario = STREAMS,
    stalls = true,
    apply = edits.wrapping(Exchange, "finish", function() end),
  },
  {
    requirement = "http:stream:unbuffered",
    name = "lets proxies buffer",
    scenario = STREAMS,
    apply = server_takes(function(call)
      call.http.headers["X-Accel-Buffering"] = false
    end),
  },
}
