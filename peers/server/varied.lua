-- Has the scripted server send its messages with legal variations (harness/lua/mcp/variations.lua).
local coroutines = require("harness.lua.core.coroutines")
local http = require("harness.lua.mcp.variations.http")
local json_text = require("harness.lua.mcp.variations.json_text")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")
local variations = require("harness.lua.mcp.variations")

local at, join = variations.at, values.join

local varied = {}

local NOTICE = { method = "notifications/com.example/notice" }
local LOG = { method = "notifications/message", params = { level = "emergency", data = "Working." } }

---@param revision string
---@param framing "json"|"stream"|"http-sse"|"stdio"
---@return Variation[] variations those of any message that is framed so
function varied.of_transport(revision, framing)
  return join(
    json_text.variations(framing == "stdio"),
    (framing == "json" or framing == "stream") and http.of_response(framing == "stream"),
    (framing == "stream" or framing == "http-sse") and http.of_events(revision)
  )
end

---What may come around a response, on a stream or on stdio.
---@param revision string
---@param may_ask boolean the client is in a position to answer a request
---@return Variation[]
function varied.of_order(revision, may_ask)
  local is_legacy = not protocol.is_modern(revision)
  return join(
    at("order", { "before", "notice" }, { ["an unknown notification before the response"] = NOTICE }),
    at("order", { "stays_open" }, { ["a stream that stays open after the response"] = true }),
    is_legacy and at("order", { "before", "log" }, { ["a log message before the response"] = LOG }),
    is_legacy and may_ask and at("order", { "ping" }, { ["a ping before the response"] = "own id" }),
    is_legacy
      and may_ask
      and at("same-id", { "ping" }, {
        ["a ping with the same id before the response"] = "same id",
        ["a ping with the same id, and its cancellation, before the response"] = "cancelled",
      })
  )
end

---@param call ServerCall
---@param draft table
---@param messages table[] written at once
---@param is_last? boolean
local function write(call, draft, messages, is_last)
  local pieces, exchange = {}, call.responder --[[@as Exchange]]
  local is_stream = call.sse or exchange.stream or exchange.begun or not is_last or messages[2]
  for i, message in ipairs(messages) do
    local text = json_text.encode(values.merge({ jsonrpc = "2.0" }, message), draft.text)
    pieces[i] = call.stdio and text .. "\n"
      or is_stream and http.event(text, draft.event or {}, "e" .. call.server.recorder:new_id())
      or text
  end
  local bytes = table.concat(pieces)
  if call.stdio then
    return call.stdio:write(bytes)
  end
  exchange.call = call
  local headers = values.merge(
    { ["Content-Type"] = is_stream and "text/event-stream" or "application/json" },
    draft.headers
  )
  local has_length = draft.framing == "length" or not (is_stream or draft.framing)
  if has_length and is_last and not (exchange.begun or draft.stays_open) then
    return exchange:respond(200, headers, bytes)
  end
  exchange.is_http_1_0 = exchange.is_http_1_0 or draft.framing == "close"
  exchange:begin(200, headers)
  exchange:write(bytes)
  if is_last and not (call.sse or draft.stays_open) then
    exchange:finish()
  end
end

---@param call ServerCall
---@param draft table
local function ping(call, draft)
  local id = draft.ping == "own id" and "s" .. call.server.recorder:new_id() or call.id
  local pending = call.responder.channel.conversation.requests.pending.server
  write(call, draft, { { id = id, method = "ping" } })
  local request = pending[id]
  if draft.ping == "cancelled" then
    return write(call, draft, { { method = "notifications/cancelled", params = { requestId = id } } })
  end
  coroutines.wait(function()
    return not request or request.response or call.responder.closed
  end, call.server.timeout_ms)
end

---Varies one of the messages that will be sent for a call.
---@param call ServerCall
---@param group Variation[]
---@param method? string that of the message to vary; by default it is the response
function varied.apply_to(call, group, method)
  local send = call.send
  call.deliberate = true
  ---@diagnostic disable-next-line: duplicate-set-field
  function call.send(_, message, is_last, status)
    if message.method ~= method then
      return send(call, message, is_last, status)
    end
    local draft, messages = variations.apply(message, group), {}
    call.send, call.answered = send, call.answered or is_last
    if draft.ping then
      ping(call, draft)
    end
    for i, key in ipairs(values.keys(draft.before or {})) do
      messages[i] = draft.before[key]
    end
    messages[#messages + 1] =
      { id = draft.id, method = method, params = draft.params, result = draft.result, error = draft.error }
    write(call, draft, messages, is_last)
  end
end

return varied
