-- Requests of a client that the server leaves open, to report progress on or to see them cancelled.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local held_calls = {}

held_calls.CANCELLED = "notifications/cancelled"
held_calls.PARAMS = { name = "test_simple_text", arguments = {} }

local SHORTEST_TIMEOUT_MS = 100

---Timeouts to give a client, one after another: on a slow machine a short one can run out before the
---request is even sent.
---@param t Context
---@return integer[]
function held_calls.timeouts(t)
  local timeouts = { SHORTEST_TIMEOUT_MS }
  while timeouts[#timeouts] * 4 < t.timeout_ms do
    timeouts[#timeouts + 1] = timeouts[#timeouts] * 4
  end
  return timeouts
end

---A server that leaves each tool call unanswered, and a client that has listed its tools.
---@param t Context
---@param options? ConnectOptions
---@return Server
---@return Command connection
function held_calls.setting(t, options)
  local server = t:server()
  server:on("tools/call", function(call)
    if call.http and not call.sse then
      call.http:begin()
    end
  end)
  local connection = t.subject:connect(server, options)
  t:control(connection:request("tools/list"))
  return server, connection
end

---@param t Context
---@param server Server
---@param connection Command
---@param options? RequestOptions
---@return Command outcome not waited for
---@return ServerCall? call nil if it never reached the server
function held_calls.try(t, server, connection, options)
  local position = #server:received("tools/call") + 1
  local outcome = connection:send("tools/call", held_calls.PARAMS, options)
  local call = t:wait(function()
    return server:received("tools/call")[position] or outcome.report
  end) and server:received("tools/call")[position]
  if not call and outcome.report then
    -- This ends the scenario if the driver does not support the options.
    outcome:wait()
  end
  return outcome, call
end

---@param t Context
---@param server Server
---@param connection Command
---@param options? RequestOptions
---@return Command outcome not waited for
---@return ServerCall
function held_calls.start(t, server, connection, options)
  local outcome, call = held_calls.try(t, server, connection, options)
  return outcome, t:arrived(call)
end

---@param call ServerCall
---@param done number
---@param token? any by default, the call's own
function held_calls.report(call, done, token)
  call:notify("notifications/progress", { progressToken = token or call.meta.progressToken, progress = done })
end

---Sends messages in a single write, so that the client reads them together.
---@param call ServerCall
---@param messages table[]
function held_calls.send_at_once(call, messages)
  local framed, exchange = {}, call.sse and call.sse.http or call.http
  for i, message in ipairs(messages) do
    framed[i] = (exchange and "event: message\ndata: %s\n\n" or "%s\n"):format(json.encode(message))
  end
  assert(exchange or call.stdio):write(table.concat(framed))
end

---@param call ServerCall
---@param messages table[] the last is the response
function held_calls.answer_at_once(call, messages)
  call.answered = true
  held_calls.send_at_once(call, messages)
  if call.http and not call.sse then
    call.http:finish()
  end
end

---@param command Command
---@param kind string
---@return table[] said the driver's events of that kind about a request or a connection, so far
function held_calls.events(command, kind)
  local said = json.array()
  for _, event in ipairs(command.is_unreported and {} or command.events) do
    said[#said + 1] = event.message.event == kind and event.message or nil
  end
  return said
end

---@param outcome Command
---@return number[] values of the progress that the application has been told of
function held_calls.progress_seen(outcome)
  local seen = json.array()
  for _, said in ipairs(held_calls.events(outcome, "progress")) do
    seen[#seen + 1] = values.get(said, "params", "progress")
  end
  return seen
end

---@param t Context
---@return string id of the requirement that says how a call is cancelled
function held_calls.signal_of(t)
  if not protocol.is_modern(t.revision) then
    return "cancellation:signal:notice-in-session"
  end
  return t.transport == "http" and "cancellation:signal:closes-stream"
    or "cancellation:signal:notice-on-stdio"
end

---@param call ServerCall
---@return ServerCall? notice the client's notifications/cancelled for it
function held_calls.notice_for(call)
  -- A modern client may use the id of an answered request again.
  local next_use = call.server:received(function(other)
    return values.same(other.id, call.id) and other.message.seq > call.message.seq and call.modern
  end)[1]
  return call.server:received(function(other)
    local seq = other.message.seq
    local is_its_turn = not call.modern
      or seq > call.message.seq and not (next_use and next_use.message.seq < seq)
    return other.method == held_calls.CANCELLED
      and values.same(other.params.requestId, call.id)
      and is_its_turn
  end)[1]
end

---Waits for the client to cancel a call, in the way of its revision and transport.
---@param t Context
---@param check Check
---@param call ServerCall
---@return boolean cancelled
function held_calls.check_cancelled(t, check, call)
  local closes = t.transport == "http" and protocol.is_modern(t.revision)
  local cancelled = t:wait(function()
    return closes and assert(call.http).closed or not closes and held_calls.notice_for(call)
  end)
  check:cite(call, held_calls.notice_for(call)):that(
    cancelled,
    closes and "the response stream is closed" or held_calls.CANCELLED .. " with the request's id",
    closes and "it stayed open" or "none"
  )
  return cancelled ~= nil
end

return held_calls
