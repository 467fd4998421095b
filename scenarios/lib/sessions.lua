-- For scenarios about the sessions and streams of Streamable HTTP up to 2025-11-25.
local builders = require("peers.server.builders")
local values = require("harness.lua.core.values")
local work = require("scenarios.lib.work")

local sessions = {}

---Ends the scenario unless the server assigns session ids.
---@param t Context
---@param options? ClientOptions
---@return Client
function sessions.client(t, options)
  local client = t:client(options)
  if not client.session_id then
    t:not_applicable("the server assigns no session id")
  end
  return client
end

---@param token string
---@return table params of a call that the server answers with a stream of several events
function sessions.with_progress(token)
  return { name = "test_tool_with_progress", arguments = {}, _meta = { progressToken = token } }
end

---@param server Server
---@return ServerCall[] resumptions
function sessions.resumptions(server)
  return values.filter(server:fetched("GET"), function(get)
    return get.headers["last-event-id"]
  end)
end

---Makes the client call a tool whose stream is interrupted, and judges how it asks for the rest.
---@param t Context
---@param server Server
---@param interrupt fun(call: ServerCall, stream: Stream)
---@return Command outcome
---@return ServerCall? resumption
function sessions.interrupted_call(t, server, interrupt)
  local last_id, earlier_gets
  server:once("tools/call", function(call)
    local stream = call:make_resumable()
    interrupt(call, stream)
    last_id, earlier_gets = stream:event_id(#stream.events), #server:fetched("GET")
    call:result(builders.tool_result("resumed"))
  end)
  local connection = work.begin(t, server)
  local outcome = work.call(connection)
  local call = t:arrived(server:received("tools/call")[1])

  -- The first GET of all may be for the standalone stream, however late it comes. So may any other, of a
  -- client that has already asked for that stream again.
  local resumption = sessions.resumptions(server)[1]
  local attempt = resumption or earlier_gets and earlier_gets <= 1 and server:fetched("GET")[2]
  if attempt then
    t:check("stream:resume:names-last-event", call, attempt)
      :equal(attempt.headers["last-event-id"], last_id, "Last-Event-ID")
  end
  return outcome, resumption
end

return sessions
