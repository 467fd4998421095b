-- The proxy on HTTP: each request goes to the server's origin, and its response streams back.
local ContentCoding = require("harness.lua.trace.content_coding")
local Forwarder = require("harness.lua.commands.proxy.forwarder")
local SignIn = require("harness.lua.commands.proxy.sign_in")
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local framing = require("native.framing")
local headers = require("peers.headers")
local http = require("peers.server.http")
local redirect = require("harness.lua.trace.redirect")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local OF_THE_HOP = {
  "connection",
  "keep-alive",
  "proxy-connection",
  "proxy-authorization",
  "proxy-authenticate",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
  "host",
  "expect",
}

---@param head string
---@param side Side
---@param also_dropped table<string, any> by lower-case name
---@return string start_line
---@return { name: string, value: string|false }[] fields those that are meant for the far end
local function end_to_end(head, side, also_dropped)
  local start, fields = framing.head(head)
  local named = "," .. (side.headers.connection or ""):lower():gsub("%s", "") .. ","
  return start,
    values.filter(fields, function(field)
      local name = field.name:lower()
      return not (
        values.has(OF_THE_HOP, name)
        or also_dropped[name]
        or named:find("," .. name .. ",", 1, true)
      )
    end)
end

---One request on its way through.
---@class ProxiedRequest
---@field proxy HttpProxy
---@field exchange Exchange
---@field upstream? integer
---@field has_sent? boolean
---@field forwarder? Forwarder
---@field head? string of the response, until it is written
---@field is_open_ended? boolean its response has no Content-Length
local ProxiedRequest = {}
ProxiedRequest.__index = ProxiedRequest

function ProxiedRequest:release()
  if self.upstream then
    coroutines.close(self.upstream)
  end
end

---@param how string
function ProxiedRequest:disconnect(how)
  self:release()
  if how == "reset" then
    coroutines.spawn(function()
      self.exchange:reset()
    end)
  else
    self.exchange:cut()
  end
end

---@param bytes string
function ProxiedRequest:write_down(bytes)
  if not self.exchange.closed then
    local framed = self.is_open_ended and bytes ~= "" and self.exchange:chunk(bytes) or bytes
    self.exchange:put((self.head or "") .. framed)
    self.head = nil
  end
end

---@return string? location in place of one that would take the client past the proxy
function ProxiedRequest:relative_location()
  local channel = self.exchange.channel
  local destination = self.proxy.filter:is_mcp(channel) and redirect.within(channel, self.proxy.origin)
  -- Two slashes would begin the name of a host.
  return destination and (destination.target:gsub("^//", "/.//")) or nil
end

---@param head string
function ProxiedRequest:begin_response(head)
  local proxy, channel = self.proxy, self.exchange.channel
  proxy.recorder:bytes("head", channel, "server", head)
  local side = channel.server
  local has_no_body = channel.client.verb == "HEAD" or side.status == 204 or side.status == 304
  local injector = not has_no_body and ContentCoding.are_known(side.headers) and proxy.injector or nil
  -- A script may change the length.
  self.is_open_ended = not has_no_body and (injector ~= nil or not side.headers["content-length"])
  local location = self:relative_location()
  local challenge = proxy.filter:is_mcp(channel) and proxy.sign_in:challenge(self.exchange) or nil
  local dropped = {
    ["content-length"] = self.is_open_ended,
    ["content-encoding"] = injector,
    location = location,
    ["www-authenticate"] = challenge,
  }
  local start, fields = end_to_end(head, side, dropped)
  local replaced = { Location = location, ["WWW-Authenticate"] = challenge }
  local added = headers.combine(
    replaced,
    self.exchange:closing(),
    self.is_open_ended and self.exchange:open_ended() or nil
  )
  table.move(added, 1, #added, #fields + 1, fields)
  local lines = { (start:gsub("^%S+", "HTTP/1.1")) }
  for i, field in ipairs(fields) do
    lines[i + 1] = field.name .. ": " .. field.value
  end
  self.head, self.exchange.begun = table.concat(lines, "\r\n") .. "\r\n\r\n", true
  self.forwarder = Forwarder.new({
    recorder = proxy.recorder,
    injector = injector,
    channel = channel,
    from = "server",
    framing = side.reader and "events" or "whole",
    forward = function(bytes)
      self:write_down(bytes)
    end,
    disconnect = function(how)
      self:disconnect(how)
    end,
  })
  if side.reader or not self.forwarder.injector then
    self:write_down("")
  end
end

---@param how string
function ProxiedRequest:end_response(how)
  local exchange, forwarder = self.exchange, self.forwarder
  if how ~= "clean" or not forwarder or (forwarder.injector and exchange.channel.server.is_unreadable) then
    self:disconnect(how)
  elseif forwarder.framing == "whole" and forwarder.was_dropped then
    return
  elseif self.is_open_ended then
    exchange:finish()
  elseif exchange:conclude("clean") then
    exchange.connection:next_request()
  end
end

---@param event IoEvent
function ProxiedRequest:on_io(event)
  local recorder, exchange = self.proxy.recorder, self.exchange
  if event.type == "sent" then
    self.has_sent = true
  elseif event.type == "head" then
    self:begin_response(event.data)
  elseif event.type == "data" then
    assert(self.forwarder):feed(event.data)
  elseif not self.has_sent then
    self:release()
    recorder:record({ event = "unreachable", channel = exchange.channel.id, detail = event.data })
    exchange:respond(
      502,
      { ["Content-Type"] = "text/plain" },
      "mcpspar cannot reach the server: " .. event.data .. "\n"
    )
  elseif self.forwarder then
    self:release()
    self.forwarder:finish(assert(event.how), event.data, function()
      self:end_response(event.how)
    end)
  else
    recorder:ending(exchange.channel, "server", assert(event.how), event.data)
    self:disconnect(event.how)
  end
end

---@param replacement? string the script's, for the body
function ProxiedRequest:send_up(replacement)
  local proxy, client, coded = self.proxy, self.exchange.channel.client, self.exchange.coded_body
  local body = replacement or coded and table.concat(coded) or client.body or ""
  local dropped = { ["content-length"] = true, ["content-encoding"] = replacement ~= nil }
  for _, field in ipairs(proxy.own_headers) do
    dropped[field.name:lower()] = true
  end
  local _, fields = end_to_end(self.exchange.request_head, client, dropped)
  table.move(proxy.own_headers, 1, #proxy.own_headers, #fields + 1, fields)
  -- libcurl would add these of its own accord.
  for _, name in ipairs({ "accept", "content-type" }) do
    fields[#fields + 1] = not client.headers[name] and not dropped[name] and { name = name, value = false }
      or nil
  end
  local has_body = body ~= "" or client.headers["content-length"]
  self.upstream = assert(
    event_loop.fetch(
      proxy.origin .. client.target,
      client.verb,
      headers.for_curl(fields),
      has_body and body or nil
    )
  )
  event_loop.pace(self.upstream, self.exchange.connection.handle)
  coroutines.watch(self.upstream, function(event)
    self:on_io(event)
  end)
end

---@class HttpProxy: Receiver
---@field injector? Injector
---@field filter UnscriptedFilter
---@field sign_in SignIn
---@field origin string
---@field own_headers { name: string, value: string|false }[]
local HttpProxy = { is_proxy = true }
HttpProxy.__index = HttpProxy

---@param target string
---@return boolean
function HttpProxy:is_endpoint(target)
  return self.filter:is_endpoint(target) or self.recorder.decoder.router.streams[target] ~= nil
end

---@param exchange Exchange
---@param message? Message
function HttpProxy:receive(exchange, message)
  -- Only a path may be joined to the origin: anything else could name another host.
  if not exchange.channel.client.target:find("^/") or exchange.request_head:find("\0", 1, true) then
    return exchange:respond(400)
  elseif self.sign_in:take(exchange) then
    return
  end
  local proxied = setmetatable({ proxy = self, exchange = exchange }, ProxiedRequest)
  exchange.on_abort = function()
    proxied:release()
  end
  coroutines.spawn(function()
    local replacement = self.injector
      and self.injector:pass(message, function(how)
        proxied:disconnect(how)
      end)
    if replacement ~= false and not exchange.closed then
      proxied:send_up(replacement)
    end
  end)
end

---@param capture Capture
---@param injector? Injector
---@param has_signal fun(): boolean
---@return string? mistake
return function(capture, injector, has_signal)
  local job = capture.job
  local server = assert(url.split(job.url))
  local fields = {
    recorder = capture.recorder,
    injector = injector,
    filter = capture.unscripted,
    sign_in = SignIn.new(capture.recorder, server),
    origin = server.origin,
    own_headers = headers.combine(headers.parse(job.headers)),
  }
  local ok, port = pcall(http.listen, setmetatable(fields, HttpProxy), job.port)
  if not ok then
    return tostring(port)
  end
  capture:publish_url(("http://127.0.0.1:%d%s"):format(port, server.target))
  coroutines.wait(has_signal)
end
