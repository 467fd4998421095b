-- Clients that mishandle a legacy HTTP session or its streams.
local Client = require("peers.client")
local HttpLink = require("peers.client.http")
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")
local sessions = require("peers.reference.layers.sessions")

local LIFETIME, GET_AGAIN = "client/sessions/lifetime", "client/streams/get-again"

---@param edit fun(headers: table, message: table, verb?: string)
local function with_headers(edit)
  return edits.wrapping(Client, "usual_headers", function(original, client, message, bend)
    local headers = original(client, message, bend)
    edit(headers, message, bend.verb)
    return headers
  end)
end

local function replacing(owner, name, result)
  return edits.wrapping(owner, name, function()
    return result
  end)
end

local function leaving_off(name, test)
  return with_headers(function(headers, message, verb)
    headers[name] = not test(message, verb) and headers[name] or nil
  end)
end

local function on_get(_, verb)
  return verb == "GET"
end

local function on_answers(message)
  return message.result
end

return {
  {
    requirement = "session:id:sent-back",
    name = "opens the GET stream without the session id",
    scenario = LIFETIME,
    apply = leaving_off("Mcp-Session-Id", on_get),
  },
  {
    requirement = "session:id:sent-back",
    name = "opens the GET stream again without the session id",
    scenario = GET_AGAIN,
    apply = edits.wrapping(HttpLink, "reconnect", function(_, link)
      return link.client:transmit({}, { verb = "GET", headers = { ["Mcp-Session-Id"] = false } })
    end),
  },
  {
    requirement = "session:id:sent-back",
    name = "percent-decodes the session id",
    scenario = LIFETIME,
    apply = with_headers(function(headers)
      headers["Mcp-Session-Id"] = headers["Mcp-Session-Id"] and (headers["Mcp-Session-Id"]:gsub("%%20", " "))
    end),
  },
  {
    requirement = "session:ended:initializes-anew",
    name = "keeps using a dead session",
    field_bug = "F18",
    scenario = "client/sessions/forgotten/on-post",
    apply = replacing(sessions, "has_lost_session", false),
  },
  {
    requirement = "session:ended:initializes-anew",
    name = "keeps using a session whose GET met 404",
    field_bug = "F18",
    scenario = "client/sessions/forgotten/on-get",
    apply = replacing(sessions, "has_lost_session", false),
  },
  {
    requirement = "session:ended:initializes-anew",
    name = "initializes again with the dead id",
    scenario = "client/sessions/forgotten/on-post",
    apply = edits.wrapping(Client, "greet", function(original, client)
      client.headers = { client.session_id and "Mcp-Session-Id: " .. client.session_id }
      local hello = original(client)
      client.headers = {}
      return hello
    end),
  },
  {
    requirement = "session:close:sends-delete",
    name = "leaves without DELETE",
    scenario = LIFETIME,
    stalls = true,
    apply = replacing(Client, "end_session"),
  },
  {
    requirement = "session:version-header:sent",
    name = "answers the server without the version header",
    scenario = "client/ping/answer",
    apply = leaving_off("MCP-Protocol-Version", on_answers),
  },
  {
    requirement = "session:version-header:sent",
    name = "opens the GET stream without the version header",
    scenario = LIFETIME,
    apply = leaving_off("MCP-Protocol-Version", on_get),
  },
  {
    requirement = "session:version-header:as-agreed",
    name = "names its own version in the header",
    field_bug = "F29",
    scenario = LIFETIME,
    revision = "2025-06-18",
    apply = with_headers(function(headers)
      headers["MCP-Protocol-Version"] = protocol.LEGACY
    end),
  },
  {
    -- The break is in a session of an older revision than the one that is chosen.
    requirement = "session:version-header:as-agreed",
    name = "names the version of its first session in the next",
    scenario = "client/sessions/forgotten/on-post",
    revision = protocol.LEGACY,
    apply = with_headers(function(headers)
      headers["MCP-Protocol-Version"] = headers["MCP-Protocol-Version"] and protocol.LEGACY
    end),
  },
  {
    requirement = "stream:get:accepts-events",
    name = "accepts only JSON on the GET stream",
    scenario = LIFETIME,
    apply = with_headers(function(headers, _, verb)
      headers.Accept = verb == "GET" and "application/json" or headers.Accept
    end),
  },
  {
    requirement = "stream:resume:reconnects",
    name = "gives up when the server closes the connection",
    scenario = "client/streams/polling",
    apply = edits.wrapping(HttpLink, "resume", function(_, _, call, how)
      call.ended = how
    end),
  },
  {
    requirement = "stream:resume:waits-for-retry",
    name = "comes back at once",
    scenario = "client/streams/polling",
    apply = replacing(HttpLink, "retry_delay", 0),
  },
  {
    requirement = "stream:resume:waits-for-retry",
    name = "comes back after a delay of its own",
    scenario = "client/streams/polling",
    apply = replacing(HttpLink, "retry_delay", 500),
  },
  {
    requirement = "stream:resume:waits-for-retry",
    name = "keeps a retry for one connection",
    scenario = "client/streams/polling",
    apply = edits.wrapping(HttpLink, "retry_delay", function(_, _, _, side)
      return side.retry_ms or 0
    end),
  },
  {
    requirement = "stream:resume:names-last-event",
    name = "notes no event id on a resumed stream",
    scenario = "client/streams/polling",
    apply = edits.wrapping(HttpLink, "reconnect", function(original, link, event_id)
      link.first_event_id = link.first_event_id or event_id
      return original(link, link.first_event_id)
    end),
  },
  {
    requirement = "stream:resume:names-last-event",
    name = "resumes from the first event",
    scenario = "client/streams/broken",
    apply = edits.wrapping(HttpLink, "reconnect", function(original, link, event_id)
      return original(link, (event_id:gsub("%d+$", "999")))
    end),
  },
  {
    requirement = "stream:resume:names-last-event",
    name = "comes back without Last-Event-ID",
    scenario = "client/streams/broken",
    apply = edits.wrapping(HttpLink, "reconnect", function(_, link)
      return link.client:fetch("GET")
    end),
  },
  {
    name = "opens no GET stream, and shakes hands again only at the next call",
    scenario = { "client/sessions", "client/streams" },
    transport = "http",
    revision = protocol.LEGACY,
    apply = function()
      replacing(Client, "open_stream", false)()
      edits.wrapping(sessions, "request", function(_, application, proceed, command)
        if application.state.is_lost then
          application:handshake()
        end
        local report = proceed(command)
        application.state.is_lost = sessions.has_lost_session(application.calls[command.id])
        return report
      end)()
    end,
  },
  {
    name = "gives up on a broken connection",
    scenario = "client/streams/broken",
    transport = "http",
    revision = protocol.LEGACY,
    apply = edits.wrapping(HttpLink, "resume", function(_, _, call, how)
      call.ended = how
    end),
  },
  {
    requirement = "http:request:given-headers",
    name = "leaves the application's headers off its DELETE",
    scenario = LIFETIME,
    apply = edits.wrapping(Client, "end_session", function(original, client)
      client.headers = {}
      original(client)
    end),
  },
  {
    requirement = "session:ended:renewed-whole",
    name = "declares nothing in its second session",
    scenario = "client/sessions/forgotten/on-post",
    apply = edits.wrapping(Client, "greet", function(original, client, ...)
      client.capabilities = client.session_id and {} or client.capabilities
      return original(client, ...)
    end),
  },
  {
    requirement = "stream:resume:names-last-event",
    name = "opens the GET stream again at its start",
    scenario = GET_AGAIN,
    apply = edits.wrapping(HttpLink, "reconnect", function(_, link)
      return link.client:transmit({}, { verb = "GET" })
    end),
  },
  {
    requirement = "stream:resume:waits-for-retry",
    name = "resumes the GET stream at once",
    scenario = GET_AGAIN,
    apply = edits.wrapping(HttpLink, "retry_delay", function()
      return 0
    end),
  },
  {
    requirement = "stream:resume:names-last-event",
    name = "percent-decodes an event id",
    scenario = "client/streams/broken",
    apply = edits.wrapping(HttpLink, "reconnect", function(original, link, event_id)
      return original(link, (event_id:gsub("%%41", "A")))
    end),
  },
}
