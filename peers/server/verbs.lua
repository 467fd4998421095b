-- What the scripted server does with an HTTP request that carries no message.
local Session = require("peers.server.session")
local protocol = require("harness.lua.mcp.protocol")

local verbs = {}

---Begins an HTTP+SSE connection.
---@param call ServerCall
---@param spell? fun(target: string): string how the endpoint is written; by default as an absolute path
function verbs.open_sse(call, spell)
  local streams, target = call.server.sse_streams, "/messages?stream=" .. Session.new_id()
  streams[target] = call
  call.http.on_abort = function()
    streams[target], call.server.sessions[call.http] = nil, nil
  end
  call.http:write(("event: endpoint\ndata: %s\n\n"):format(spell and spell(target) or target))
end

---@param call ServerCall
---@param session Session
function verbs.get(call, session)
  local exchange, cursor = assert(call.http), session.cursors[call.headers["last-event-id"]]
  if cursor then
    cursor.stream:resume(exchange, cursor.position)
  elseif call.server.standalone ~= false then
    table.insert(session.outlets, call)
    exchange:begin()
  else
    exchange:respond(405, { Allow = "POST, DELETE" })
  end
end

---@param call ServerCall
---@param session Session
function verbs.delete(call, session)
  session:terminate()
  call.http:respond(200)
end

---@param call ServerCall
function verbs.answer(call)
  local server, exchange, session = call.server, assert(call.http), call:session()
  local is_legacy, id = server.era ~= "modern", call.headers["mcp-session-id"]
  local version = call.headers["mcp-protocol-version"]
  local may_open_sse = not version or protocol.revision(version).http_sse
  if exchange.channel.client.is_unreadable then
    exchange:respond(415, { ["Accept-Encoding"] = "gzip, deflate" })
  elseif session and call.method == "GET" then
    verbs.get(call, session)
  elseif session and call.method == "DELETE" then
    verbs.delete(call, session)
  elseif is_legacy and id and not session then
    exchange:respond(404)
  elseif is_legacy and server.sse and call.method == "GET" and may_open_sse then
    verbs.open_sse(call)
  else
    exchange:respond(405, { Allow = "POST" })
  end
end

return verbs
