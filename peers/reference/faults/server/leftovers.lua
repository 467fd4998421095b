-- Servers that keep something of a request, a stream or a session for longer than it lasts, or for another.
local Server = require("peers.server")
local ServerCall = require("peers.server.call")
local Session = require("peers.server.session")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local logs = require("harness.lua.mcp.logs")
local origin = require("peers.server.features.origin")
local progress = require("peers.server.features.progress")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")
local verbs = require("peers.server.verbs")

local UNASKED, PER_REQUEST = "logging:message:only-when-asked", "server/logging/per-request"
local IN_SESSION = { transport = "http", revision = protocol.LEGACY }

return {
  fault(
    UNASKED,
    "leaves the log level of a refused request to the next",
    PER_REQUEST,
    server_takes(function(call)
      local state, level = call.id ~= nil and call.server.state or {}, call.meta[logs.LEVEL_KEY]
      call.meta[logs.LEVEL_KEY] = level or state.level
      state.level = tostring(call.params.name or call.method):find("no%-such") and level or nil
    end)
  ),
  fault(
    UNASKED,
    "logs at the level of another call that is under way",
    PER_REQUEST,
    serving.method("tools/call", function(usual, call)
      local state = call.server.state
      state.slow = call.params.name == "test_slow_tool" and call or state.slow
      if state.slow and state.slow:is_open() then
        call.meta[logs.LEVEL_KEY] = call.meta[logs.LEVEL_KEY] or state.slow.meta[logs.LEVEL_KEY]
      end
      usual(call)
    end)
  ),
  fault(
    "subscriptions:changes:resources-announced",
    "announces only the first change to the resources",
    "server/subscriptions/list-changed/resources",
    edits.wrapping(Server, "publish", function(original, server, method, params)
      if not server.state[method] then
        original(server, method, params)
      end
      server.state[method] = true
    end),
    { stalls = true }
  ),
  fault(
    "subscriptions:listen:server:tags-notifications",
    "goes on telling a subscription that it has ended",
    "server/subscriptions/server-ends",
    edits.wrapping(Server, "publish", function(_, server, method, params)
      for _, listen in ipairs(server.subscriptions) do
        if listen:wants(method, params) then
          listen:notify(method, params)
        end
      end
    end)
  ),
  fault(
    "mrtr:round:own-answers",
    "completes a new request for a prompt with the answers to the last",
    "server/mrtr/input-round/prompt",
    serving.method("prompts/get", function(usual, call)
      local state = call.server.state
      state.answers = call.params.inputResponses or state.answers
      call.params.inputResponses = state.answers
      usual(call)
    end)
  ),
  fault(
    "stream:get:second-works",
    "forgets a newer GET stream when an older one closes",
    "server/streams/get",
    function()
      edits.wrapping(verbs, "get", function(original, call, session)
        session.overlapped = session.overlapped or session:outlet()
        original(call, session)
      end)()
      edits.wrapping(Session, "outlet", function(original, session)
        return (not session.overlapped or session.overlapped:is_open()) and original(session) or nil
      end)()
    end,
    values.merge(IN_SESSION, { stalls = true })
  ),
  fault(
    "session:ended:404",
    "resumes the streams of a session that has ended",
    "server/sessions/ended",
    server_takes(function(call)
      return call.headers["last-event-id"] and not call:session() and not call.http:begin()
    end),
    IN_SESSION
  ),
  fault(
    "http:origin:validated",
    "trusts the origin of a GET that resumes a stream",
    "server/http/origin",
    edits.wrapping(origin, "has_foreign_origin", function(original, call)
      return not call.headers["last-event-id"] and original(call)
    end),
    IN_SESSION
  ),
  fault(
    "jsonrpc:request:served-again",
    "shapes its content for the revision of the latest handshake",
    "server/eras/side-by-side",
    edits.server_sends(function(message, call)
      local state = call.server.state
      state.agreed = values.get(message.result, "protocolVersion") or state.agreed
      if call.params.name == "test_resource_link" and state.agreed ~= protocol.LEGACY then
        message.result.content = { { type = "text", text = "test://static-text" } }
      end
    end),
    IN_SESSION
  ),
  fault(
    "session:id:missing-400",
    "gives a request without a session id the session of its connection",
    "server/sessions/missing-id",
    edits.wrapping(ServerCall, "session", function(original, call)
      local state, connection = call.server.state, call.http.connection
      state[connection] = call.headers["mcp-session-id"] or state[connection]
      return original(call) or call.server.sessions[state[connection]]
    end),
    IN_SESSION
  ),
  fault(
    "stream:post:outlives-connection",
    "stops a call when its next report finds the connection gone",
    "server/streams/disconnect",
    edits.wrapping(progress, "await_cancellation", function(_, call)
      repeat
        coroutines.pause(300)
      until not call:is_open() or call.http.closed
      return true
    end),
    IN_SESSION
  ),
  fault(
    "subscriptions:listen:server:silent-after-abort",
    "answers a listen that was cancelled",
    "server/subscriptions/abort",
    server_takes(function(call)
      if call.method == "notifications/cancelled" then
        local listen = values.filter(call.server.subscriptions, function(open)
          return open.id == call.params.requestId
        end)[1]
        listen:result({})
      end
    end)
  ),
  fault(
    "mrtr:result:declared-inputs-only",
    "lets a task ask any client for a form",
    "server/tasks/undeclared-input",
    serving.method("tools/call", function(usual, call)
      call.message:capabilities("client").elicitation = {}
      usual(call)
    end)
  ),
  fault(
    "lifecycle:operation:keeps-to-handshake",
    "goes by the capabilities of its latest session",
    "server/input/undeclared/nothing",
    server_takes(function(call)
      local state = call.server.state
      state.latest = call.method == "initialize" and call.params.capabilities or state.latest
      if call.method == "tools/call" then
        call:session().capabilities = state.latest
      end
    end),
    IN_SESSION
  ),
}
