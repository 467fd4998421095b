-- The scripted client's Streamable HTTP: each message is a libcurl transfer, by default on a new connection.
local TrafficLog = require("harness.lua.trace.traffic_log")
local coroutines = require("harness.lua.core.coroutines")
local demand_decoded = require("peers.client.decoding")
local event_loop = require("native.io")
local framing = require("native.framing")
local headers = require("peers.headers")
local protocol = require("harness.lua.mcp.protocol")
local syntax = require("harness.lua.mcp.syntax")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local DEFAULT_RETRY_MS = 50

---@class Outgoing
---@field body string
---@field verb string
---@field headers { name: string, value: string|false }[]
---@field is_held? boolean
---@field deliberate? boolean

---@class HttpLink
---@field client Client
---@field id integer
---@field handles table<Call, integer> the transfers still open
---@field has_answered boolean
---@field is_closed? boolean
---@field has_deleted? boolean it has asked the server to end its session
local HttpLink = {}
HttpLink.__index = HttpLink

---@param client Client
---@return HttpLink
function HttpLink.new(client)
  return setmetatable(
    { client = client, id = client.recorder:new_id(), handles = {}, has_answered = true },
    HttpLink
  )
end

---@return number
function HttpLink:allowance()
  return self.client.timeout_ms
end

---@param call Call
function HttpLink:release(call)
  if self.handles[call] then
    coroutines.close(self.handles[call])
    self.handles[call] = nil
    if self.client.connection then
      self.client.connection:release(call)
    end
  end
end

---@param call Call
---@param side Side the stream that has ended
---@return number ms
function HttpLink:retry_delay(call, side)
  call.retry_ms = side.retry_ms or call.retry_ms
  return call.retry_ms or DEFAULT_RETRY_MS
end

---@param event_id string
---@return Call
function HttpLink:reconnect(event_id)
  return self.client:transmit({}, { verb = "GET", headers = { ["Last-Event-ID"] = event_id } })
end

---Polls for the rest of a legacy stream whose connection ended before the response.
---@param call Call
---@param how string
function HttpLink:resume(call, how)
  local side, event_id = call.channel.server, nil
  local function is_over()
    return call:is_over() or self.is_closed
  end
  while not coroutines.wait(is_over, self:retry_delay(call, side)) do
    event_id = syntax.for_header(side.last_event_id) or event_id
    local get = self:reconnect(assert(event_id))
    call.outlet, side = get.channel, get.channel.server
    coroutines.wait(function()
      return is_over() or get:is_over()
    end)
    if side.status ~= 200 or side.media_type ~= "text/event-stream" then
      call.ended = how
    elseif call.response then
      -- It is for the server to end the stream.
      coroutines.wait(function()
        return get:is_over() or self.is_closed
      end)
      call.ended = get.ended
    end
    get:disconnect()
  end
end

---Polls the standalone stream, which counts as open meanwhile.
---@param call Call
---@param how string
function HttpLink:resume_standalone(call, how)
  local client, side = self.client, call.channel.server
  local function is_unwanted()
    return call:is_over() or self.is_closed or self.has_deleted or client.stream ~= call
  end
  if not coroutines.wait(is_unwanted, self:retry_delay(call, side)) then
    local event_id = assert(syntax.for_header(side.last_event_id) or call.resumed_after)
    client.stream = self:reconnect(event_id)
    client.stream.retry_ms, client.stream.resumed_after, client.stream.is_held = call.retry_ms, event_id, true
  end
  call.ended = how
end

---@param call Call whose exchange has ended
---@return (fun(self: HttpLink, call: Call, how: string))? resume nil if that is the end of the call
function HttpLink:resumption_of(call)
  local side = call.channel.server
  if self.client.resumes == false or call:is_over() then
    return nil
  elseif call == self.client.stream and call:is_streaming() then
    local is_polled = (side.retry_ms or call.retry_ms)
      and (syntax.for_header(side.last_event_id) or call.resumed_after)
    return is_polled and self.resume_standalone or nil
  end
  return call.request and call.request.is_detached and syntax.for_header(side.last_event_id) and self.resume
    or nil
end

---@param call Call whose exchange has ended
---@param how string
function HttpLink:conclude(call, how)
  local resume = self:resumption_of(call)
  if resume then
    coroutines.spawn(function()
      resume(self, call, how)
    end)
  else
    call.ended = how
  end
end

---@param call Call
---@param kind "head"|"data"|"end"
---@param bytes string
---@param how? string
function HttpLink:take(call, kind, bytes, how)
  local recorder, channel = self.client.recorder, call.channel
  if kind == "end" then
    ---@cast how string
    recorder:note_connection(how ~= "clean")
    recorder:ending(channel, "server", how, bytes)
    self:release(call)
    self:conclude(call, how)
  else
    recorder:bytes(kind --[[@as "head"|"data"]], channel, "server", bytes)
    call.status, call.headers = channel.server.status, channel.server.headers
  end
end

---@param call Call
---@param handle integer
---@param on_io fun(event: IoEvent)
---@param route? Route
function HttpLink:attach(call, handle, on_io, route)
  call.channel = self.client.recorder:open("http", self.id, route and { replica = route.replica })
  call.channel.on_message = function(message)
    if route then
      route:observe(message)
    end
    call:receive(message)
    if message.from == "server" then
      self.client:receive(message)
    end
  end
  self.handles[call] = handle
  coroutines.watch(handle, on_io)
end

---@param address? string
---@return string address where redirects have led
function HttpLink:address_of(address)
  local retries = self.client.retries
  return retries and retries:locate(assert(address)) or assert(address)
end

---Drops an exchange that brought no answer, and sends its request again when that is due.
---@param call Call
---@param outgoing Outgoing
---@param attempts Attempts
---@param ms number
function HttpLink:send_again(call, outgoing, attempts, ms)
  if call.status then
    -- After an abort, a legacy request would still be under way.
    local why = "its body was not read, and the request is sent again"
    self.client.recorder:ending(call.channel, "server", "failed", why)
  else
    self.client.recorder:record({ event = "abort", channel = call.channel.id })
  end
  self:release(call)
  call.status, call.headers = nil, {}
  -- The rules allow no second response to a server's request.
  outgoing.deliberate = outgoing.deliberate or call.request and not call.request.method or nil
  coroutines.spawn(function()
    local is_given_up = coroutines.wait(function()
      return call.aborted or self.is_closed and not attempts.is_optional
    end, ms)
    if not is_given_up then
      call.request = nil
      self:attempt(call, outgoing, attempts)
    end
  end)
end

---@param call Call
---@param outgoing Outgoing
---@param attempts Attempts
function HttpLink:attempt(call, outgoing, attempts)
  local recorder, body = self.client.recorder, outgoing.body
  local kept, route = self.client.connection, attempts.route
  local is_elsewhere = route and route:url() ~= self.client.url
  local connection = kept
      and not (outgoing.is_held or is_elsewhere or outgoing.verb == "GET")
      and kept:take(call)
    or nil
  if kept and not connection then
    kept:give_way_to(call)
  end
  local has_body = body ~= "" or outgoing.verb == "POST"
  local function fetch(over)
    attempts.address = route and route:url() or attempts.address
    local address, fields = self:address_of(attempts.address), headers.for_curl(outgoing.headers)
    return assert(event_loop.fetch(address, outgoing.verb, fields, has_body and body or nil, true, over))
  end
  local function on_io(event)
    if event.how == "dropped" then
      -- A server may close an idle connection at any time, even as a request sets out on it.
      self.client.recorder:record({ event = "note", message = "the server closed the kept-alive connection" })
      outgoing.is_held, outgoing.deliberate = true, true
      return self:send_again(call, outgoing, attempts, 0)
    elseif event.type ~= "sent" then
      demand_decoded(event)
      self:take(call, event.type --[[@as "head"|"data"|"end"]], event.data, event.how)
      local retries = event.type == "head" and self.client.retries
      local ms = retries and retries:pause_after(attempts, call.channel.server)
      if ms then
        self:send_again(call, outgoing, attempts, ms)
      end
      return
    end
    recorder:bytes("head", call.channel, "client", event.data, outgoing.deliberate)
    if body ~= "" then
      recorder:bytes("data", call.channel, "client", body)
    end
    recorder:ending(call.channel, "client", "clean")
  end
  local function send_onward(on_onward_io)
    self:release(call)
    self.handles[call] = fetch()
    coroutines.watch(self.handles[call], on_onward_io)
  end
  self:attach(call, fetch(connection), route and route:watch(call, on_io, send_onward) or on_io, route)
end

---@param call Call
---@param outgoing Outgoing
---@param address? string
function HttpLink:send(call, outgoing, address)
  self.has_deleted = self.has_deleted or outgoing.verb == "DELETE"
  local balancer = not self.client.sse and self.client.balancer
  self:attempt(call, outgoing, {
    route = balancer and balancer:route(call, outgoing) or nil,
    address = address or assert(self.client.url),
    what = tostring(call.sent.method or ("a " .. outgoing.verb)),
    -- All that follows the closing is the DELETE of the session.
    is_optional = self.is_closed,
  })
end

---Writes bytes to a plain TCP connection, for requests that libcurl will not make.
---@param call Call
---@param bytes string
function HttpLink:send_raw(call, bytes)
  local server = assert(url.split(self.client.url))
  assert(server.scheme == "http", "raw requests need an http:// URL")
  local handle =
    assert(event_loop.connect((server.host:gsub("[%[%]]", "")), math.tointeger(server.port) or 80))
  local reader, is_interim = framing.http(), false
  self:attach(call, handle, function(event)
    for _, part in ipairs(event.type == "data" and reader:feed(event.data) or {}) do
      is_interim = part.part == "head" and part.bytes:find("^HTTP/%S* 1") ~= nil
        or (is_interim and part.part == "end")
      if not is_interim and not call.ended then
        local how = ({ ["end"] = "clean", broken = "failed" })[part.part]
        self:take(call, how and "end" or part.part == "head" and "head" or "data", part.bytes, how)
      end
    end
    if event.type == "end" then
      local is_cut = event.how == "clean" and (reader:is_midway() or not call.status)
      self:take(call, "end", event.data, is_cut and "cut" or event.how)
    end
  end)
  self.client.recorder:bytes("raw", call.channel, "client", bytes, true)
  event_loop.write(handle, bytes)
end

---@param call Call
function HttpLink:disconnect(call)
  if self.handles[call] then
    self.client.recorder:record({ event = "abort", channel = call.channel.id })
    self:release(call)
  end
end

---A legacy server does not take a lost connection for a cancellation, and has to be told.
---@param call Call
function HttpLink:abort(call)
  if call.id ~= nil and not protocol.is_modern(self.client.revision) then
    self.client:notify("notifications/cancelled", { requestId = call.id })
  end
  self:disconnect(call)
end

---@param call Call
---@return string
function HttpLink:describe_end(call)
  local side = call.channel.server
  if side.ended ~= "clean" then
    return TrafficLog.ending(assert(side.ended), side.detail)
  end
  return side.body and side.body ~= "" and "the body " .. values.clip(side.body, 120)
    or "no JSON-RPC response"
end

function HttpLink:close()
  self.is_closed = true
  for call in pairs(self.handles) do
    call:disconnect()
  end
end

return HttpLink
