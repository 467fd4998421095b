-- Servers that mishandle a legacy HTTP session.
local ServerCall = require("peers.server.call")
local Session = require("peers.server.session")
local admission = require("peers.server.admission")
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local verbs = require("peers.server.verbs")

local SESSIONS = "server/sessions/"

local function numbering(format)
  local count = 0
  return edits.wrapping(Session, "new_id", function(original)
    count = count + 1
    return format:format(count, original())
  end)
end

local function restating(words, status)
  return edits.server_errors(protocol.INVALID_REQUEST, function(error)
    return error.message:find(words) and status or nil
  end)
end

local accepting_responses = server_takes(function(call)
  return call.message and call.message.result and not call.http:respond(202)
end)

return {
  {
    requirement = "session:id:visible-ascii",
    name = "has a space in its session ids",
    scenario = "server/ping",
    apply = numbering("%d %s"),
  },
  {
    requirement = "session:id:unguessable",
    name = "counts its sessions",
    scenario = SESSIONS .. "ids",
    apply = numbering("3f2b8c1e-7d4a-4b6f-9e21-%012d"),
  },
  {
    requirement = "session:id:missing-400",
    name = "gives 404 without a session id",
    scenario = SESSIONS .. "missing-id",
    apply = restating("No session", 404),
  },
  {
    requirement = "session:ended:404",
    name = "gives 400 for an ended session",
    scenario = SESSIONS .. "ended",
    apply = restating("No such session", 400),
  },
  {
    requirement = "session:ended:404",
    name = "acknowledges DELETE and keeps the session",
    scenario = SESSIONS .. "ended",
    apply = edits.wrapping(Session, "terminate", function() end),
  },
  {
    requirement = "session:ids:overlap-kept-apart",
    name = "finds a response's stream by its id",
    field_bug = "F21",
    scenario = SESSIONS .. "same-id",
    apply = server_takes(function(call)
      local session = call.id and call:session()
      local earlier = session and session[call.id]
      if earlier and earlier:is_open() then
        earlier:result({})
      elseif session then
        session[call.id] = call
      end
    end),
  },
  {
    requirement = "session:version-header:invalid-400",
    name = "ignores the version header",
    scenario = SESSIONS .. "version-header",
    apply = edits.wrapping(admission, "refuse_version_header", function() end),
  },
  {
    requirement = "session:version-header:invalid-400",
    name = "ignores the version header of a GET",
    scenario = SESSIONS .. "version-header",
    apply = edits.wrapping(admission, "refuse_version_header", function(original, call)
      return call.message and original(call)
    end),
  },
  {
    requirement = "session:version-header:absent-is-older",
    name = "demands the version header",
    scenario = SESSIONS .. "no-version-header",
    apply = edits.wrapping(admission, "refuse_version_header", function(original, call)
      call.headers["mcp-protocol-version"] = call.headers["mcp-protocol-version"] or "none"
      return original(call)
    end),
  },
  {
    requirement = "session:version-header:absent-is-older",
    name = "demands the version header, with status 200",
    scenario = SESSIONS .. "no-version-header",
    apply = server_takes(function(call)
      if call.method == "ping" and not call.headers["mcp-protocol-version"] then
        call:error(protocol.INVALID_REQUEST, { status = 200 })
        return true
      end
    end),
  },
  {
    name = "has no sessions and no GET stream",
    scenario = { "server/sessions", "server/streams/get", "server/streams/several", "server/streams/replay" },
    transport = "http",
    revision = protocol.LEGACY,
    apply = function()
      local latest
      edits.wrapping(Session, "begin", function(original, ...)
        latest = original(...)
        return latest
      end)()
      edits.wrapping(ServerCall, "session", function(_, call)
        return call.message and latest
      end)()
      edits.server_sends(function(_, call)
        call.http.headers["Mcp-Session-Id"], call.server.resumable = nil, false
      end)()
      require("peers.server.features").fixtures.tools.test_reconnection = nil
    end,
  },
  {
    name = "does not let clients end sessions",
    scenario = "server/sessions",
    transport = "http",
    revision = protocol.LEGACY,
    apply = edits.wrapping(verbs, "delete", function(_, call)
      call.http:respond(405)
    end),
  },
  {
    requirement = "session:ended:404",
    name = "takes a response before it looks for the session",
    scenario = SESSIONS .. "ended",
    apply = accepting_responses,
  },
  {
    requirement = "session:ended:404",
    name = "agrees to a DELETE of any session",
    scenario = SESSIONS .. "ended",
    apply = server_takes(function(call)
      return call.method == "DELETE" and not call:session() and not call.http:respond(200)
    end),
  },
  {
    requirement = "session:id:missing-400",
    name = "takes a response with no session id",
    scenario = SESSIONS .. "missing-id",
    apply = accepting_responses,
  },
  {
    requirement = "session:version-header:invalid-400",
    name = "takes a response with any version header",
    scenario = SESSIONS .. "version-header",
    apply = accepting_responses,
  },
  {
    requirement = "http:origin:validated",
    name = "takes a response from any origin",
    scenario = "server/http/origin",
    revision = protocol.LEGACY,
    apply = accepting_responses,
  },
  {
    requirement = "session:errors:outlived",
    name = "ends the session at a body that is not JSON",
    scenario = "server/jsonrpc/malformed",
    apply = edits.server_sends(function(message, call)
      if message.error and message.error.code == protocol.PARSE_ERROR then
        call:session():terminate()
      end
    end),
  },
  {
    requirement = "cancellation:notice:invalid-is-ignored",
    name = "cancels the request of that id in every session",
    scenario = "server/cancellation/slow",
    transport = "http",
    revision = protocol.LEGACY,
    apply = function()
      local latest = {}
      server_takes(function(call)
        local named = call.method == "notifications/cancelled" and latest[call.params.requestId]
        if named then
          named.message.cancelled = true
        elseif call.id then
          latest[call.id] = call
        end
      end)()
    end,
  },
}
