-- One HTTP exchange that is recorded, but not judged as MCP. Without `retries` it follows no redirect.
local TrafficLog = require("harness.lua.trace.traffic_log")
local coroutines = require("harness.lua.core.coroutines")
local demand_decoded = require("peers.client.decoding")
local event_loop = require("native.io")
local framing = require("native.framing")
local headers = require("peers.headers")
local json = require("native.json")
local values = require("harness.lua.core.values")

---@class FetchOptions
---@field timeout_ms number
---@field verb? string by default GET, or POST if there is a body
---@field headers? Headers
---@field body? string
---@field label? string what sets it apart, for the evidence
---@field retries? Retries
---@field is_optional? boolean nothing is judged by it

---@class Fetched: Outcome
---@field url string
---@field verb string
---@field label? string
---@field channel Channel
---@field headers table<string, string>
---@field value any the body as JSON, or the response on an event stream
local Fetched = {}
Fetched.__index = Fetched

---@return string
function Fetched:describe()
  local side = self.channel.server
  if self.status then
    return "HTTP " .. self.status
  end
  return side.ended and TrafficLog.ending(side.ended, side.detail) or "no response in time"
end

---@return Evidence[]
function Fetched:evidence()
  local client, server = self.channel.client, self.channel.server
  local asked = ("-> %s %s%s"):format(
    self.verb,
    values.clip(self.url),
    self.label and " " .. self.label or ""
  )
  local seq = server.seq or server.end_seq
  local evidence = { client.seq and { seq = client.seq, text = asked, from = "client", raw = client.head } }
  evidence[#evidence + 1] = seq
    and { seq = seq, text = "<- " .. self:describe(), from = "server", raw = server.head }
  return evidence
end

---@param events SseEvent[]
---@return table? response
local function response_among(events)
  for _, event in ipairs(events) do
    local value = json.decode(event.data or "")
    if values.is_object(value) and value.method == nil then
      return value
    end
  end
end

---@param self Fetched
---@param recorder Recorder
---@param body? string
---@return fun(event: IoEvent)
local function watcher(self, recorder, body)
  local channel, stream = self.channel, framing.sse()
  return function(event)
    if event.type == "sent" then
      recorder:bytes("head", channel, "client", event.data, true)
      recorder:bytes("data", channel, "client", body or "", true)
      recorder:ending(channel, "client", "clean")
    elseif event.type == "end" then
      demand_decoded(event)
      recorder:note_connection(event.how ~= "clean")
      recorder:ending(channel, "server", event.how, event.data)
      self.value = self.value or json.decode(channel.server.body or "")
    else
      recorder:bytes(event.type --[[@as "head"|"data"]], channel, "server", event.data)
      if event.type == "data" and channel.server.media_type == "text/event-stream" then
        self.value = self.value or response_among(stream:feed(event.data))
      end
    end
  end
end

---@param recorder Recorder
---@param address string
---@param options FetchOptions
---@return Fetched
local function exchange(recorder, address, options)
  local verb = options.verb or options.body and "POST" or "GET"
  local channel = recorder:open("http", nil, { aside = true })
  local side = channel.server
  local self = setmetatable({ url = address, verb = verb, label = options.label, channel = channel }, Fetched)
  local handle = assert(
    event_loop.fetch(address, verb, headers.for_curl(headers.combine(options.headers)), options.body, true)
  )
  local is_endless = verb == "GET" or values.get(options.headers, "Mcp-Method") == "subscriptions/listen"
  coroutines.watch(handle, watcher(self, recorder, options.body))
  coroutines.wait(function()
    return side.ended or self.value ~= nil or (is_endless and side.media_type == "text/event-stream")
  end, options.timeout_ms)
  coroutines.close(handle)
  if not side.ended then
    recorder:record({ event = "abort", channel = channel.id })
  end
  self.status, self.headers = side.status, side.headers
  self.ok = side.status ~= nil and side.status // 100 == 2
  return self
end

---@param recorder Recorder
---@param address string
---@param options FetchOptions
---@return Fetched
return function(recorder, address, options)
  local retries = options.retries
  local attempts =
    { address = address, what = options.label or "a request", is_optional = options.is_optional }
  while true do
    local answer = exchange(recorder, retries and retries:locate(address) or address, options)
    local ms = retries and retries:pause_after(attempts, answer.channel.server)
    if not ms then
      return answer
    end
    coroutines.pause(ms)
  end
end
