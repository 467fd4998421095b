-- For scenarios about the sessions and streams of Streamable HTTP up to 2025-11-25.
local builders = require("peers.server.builders")
local further = require("scenarios.lib.further")
local logs = require("harness.lua.mcp.logs")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local syntax = require("harness.lua.mcp.syntax")
local values = require("harness.lua.core.values")
local work = require("scenarios.lib.work")

local sessions = {}

local UNUSED_ID, DELIBERATE = "mcpspar-absent", { deliberate = true }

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

---Posts what draws no response and changes nothing. A server may take each by a path of its own.
---@type table<string, fun(client: Client, bend?: Bend): Call>
sessions.ONE_WAY = {
  ["a notification"] = function(client, bend)
    return client:notify("notifications/cancelled", { requestId = UNUSED_ID }, values.merge(bend, DELIBERATE))
  end,
  ["a response"] = function(client, bend)
    return client
      :transmit({ jsonrpc = "2.0", id = UNUSED_ID, result = {} }, values.merge(bend, DELIBERATE))
      :wait()
  end,
}

---@param t Context
---@param client Client
---@param bend Bend
---@param judge? fun(call: Call, what: string)
function sessions.each_one_way(t, client, bend, judge)
  for _, what in ipairs(t:catalogue_has(3) and not client.sse and values.keys(sessions.ONE_WAY) or {}) do
    local call = sessions.ONE_WAY[what](client, bend)
    if judge then
      judge(call, what)
    end
  end
end

---@param t Context
---@param cause Call what may have cost the client its session
---@param after Call the next request in that session
---@return boolean is_lost
function sessions.check_kept(t, cause, after)
  local is_lost = after.status == 404
  if after.client.session_id then
    t:check("session:errors:outlived", cause, after)
      :that(not is_lost, "the session goes on", after:describe())
  end
  return is_lost
end

---@param token string
---@return table params of a call that the server answers with a stream of several events
function sessions.with_progress(token)
  return { name = "test_tool_with_progress", arguments = {}, _meta = { progressToken = token } }
end

---@param client Client
---@param params table
---@param token string
---@return table params that give a server every reason to answer with a stream
function sessions.streamed(client, params, token)
  local level = protocol.is_modern(client.revision) and "debug" or nil
  return values.merge(params, { _meta = { progressToken = token, [logs.LEVEL_KEY] = level } })
end

---@param t Context
---@param client Client
---@return fun(token: string): Call send makes the harmless request whose answer has the most events
function sessions.longest_stream(t, client)
  local longest, most = { method = "ping", params = {} }, 0
  if t:has_fixture("test_tool_with_progress") then
    longest = { method = "tools/call", params = sessions.with_progress("") }
  elseif further.is_due(t) then
    probes.each(t, function(_, request)
      local call = client:request(request.method, sessions.streamed(client, request.params, request.method))
      if call.response and call.response.event_id and #call.messages > most then
        longest, most = request, #call.messages
      end
    end, client)
  end
  return function(token)
    local is_plain = longest.method == "ping"
    return client:send(
      longest.method,
      not is_plain and sessions.streamed(client, longest.params, token) or nil
    )
  end
end

---A GET that resumes a stream may take another path through a server than one that opens a stream.
---@param t Context
---@param client Client
---@return table<string, string>? headers of such a GET, if the server gives its events ids
function sessions.resuming(t, client)
  local call = not t:stand_in("test_tool_with_progress") and sessions.longest_stream(t, client)("id"):wait()
  local id = call and values.get(call.channel, "server", "last_event_id")
  return syntax.for_header(id) and { ["Last-Event-ID"] = id } or nil
end

---@param server Server
---@return ServerCall[] resumptions
function sessions.resumptions(server)
  return values.filter(server:fetched("GET"), function(get)
    return get.headers["last-event-id"]
  end)
end

---@param t Context
---@return ConnectOptions options with a header of the application's, if a driver can be given one
function sessions.with_header(t)
  return { headers = not t.served and t:catalogue_has(3) and { [protocol.GIVEN_HEADER] = "given" } or nil }
end

---Makes the client call a tool whose stream is interrupted, and judges how it asks for the rest.
---@param t Context
---@param server Server
---@param ... fun(call: ServerCall, stream: Stream): string? each ends a connection; a later one, that of a
---resumption. It gives the id of the last event that got through, if that is not the stream's last
---@return Command outcome
---@return ServerCall? resumption after the last of them
function sessions.interrupted_call(t, server, ...)
  local interrupts, last_ids, earlier_gets = { ... }, {}, nil
  server:once("tools/call", function(call)
    local stream = call:make_resumable()
    stream.has_opaque_ids = t:catalogue_has(3)
    for i, interrupt in ipairs(interrupts) do
      local ended = stream.exchange
      last_ids[i] = interrupt(call, stream) or stream:event_id(#stream.events)
      earlier_gets = earlier_gets or #server:fetched("GET")
      if interrupts[i + 1] and not t:wait(function()
        return stream.exchange ~= ended
      end) then
        break
      end
    end
    if not call.answered then
      call:result(builders.tool_result("resumed"))
    end
  end)
  local connection = work.begin(t, server, sessions.with_header(t))
  local outcome = work.call(connection)
  local call = t:arrived(server:received("tools/call")[1])

  -- The first GET of all may be for the standalone stream, however late it comes. So may any other, of a
  -- client that has already asked for that stream again.
  local resumptions = sessions.resumptions(server)
  for i, last_id in ipairs(last_ids) do
    local attempt = resumptions[i] or i == 1 and earlier_gets <= 1 and server:fetched("GET")[2]
    if attempt then
      t:check("stream:resume:names-last-event", call, attempt)
        :equal(attempt.headers["last-event-id"], last_id, "Last-Event-ID")
    end
  end
  return outcome, resumptions[#interrupts]
end

return sessions
