-- The scripted server: well-behaved in either era, except where a scenario says otherwise.
local ServerCall = require("peers.server.call")
local coroutines = require("harness.lua.core.coroutines")
local features = require("peers.server.features")
local host = require("native.host")
local http = require("peers.server.http")
local protocol = require("harness.lua.mcp.protocol")
local stdio = require("peers.server.stdio")
local values = require("harness.lua.core.values")

local STREAM_WAIT_MS = 2000

---@class ServerOptions
---@field era? "modern"|"legacy"|"dual" by default, that of the run
---@field versions? string[] the modern versions that it accepts
---@field legacy_versions? string[] and the legacy ones, of which it offers the first
---@field capabilities? table by default, those of all its features
---@field tools? table<string, Fixture> by default, those of all its features; likewise the next three
---@field prompts? table<string, Fixture>
---@field resources? table<string, Fixture>
---@field templates? table<string, Fixture>
---@field info? { name: string, version: string }
---@field stream? boolean answer with event streams rather than JSON
---@field standalone? boolean false refuses the GET stream of a legacy session with 405
---@field sse? boolean a GET outside any session opens the HTTP+SSE transport; by default, if strict
---@field session_id? string the one that it assigns, in place of a random one
---@field session_header? string how it spells the name of that header
---@field resumable? boolean the streams of legacy requests have event ids, and can be resumed; likewise
---@field strict? boolean refuse a client's mistakes; otherwise they are left to the rules
---@field refusing? boolean refuse every TCP connection
---@field timeout_ms? number

---What a transport hands its requests to.
---@class Receiver
---@field recorder Recorder
---@field is_aside? boolean what it serves is not MCP
---@field is_proxy? boolean so it is not for the listener to answer a browser's preflight
---@field is_endpoint? fun(self: any, target: string): boolean whether that is MCP, whatever its path looks like
---@field id? integer makes its HTTP exchanges one conversation
---@field stream? boolean
---@field refusing? boolean
---@field receive fun(self: any, responder: Exchange|Pipe, message?: Message)

---@class Server: ServerOptions, Receiver
---@field legacy_versions string[]
---@field tools table<string, Fixture>
---@field prompts table<string, Fixture>
---@field resources table<string, Fixture>
---@field templates table<string, Fixture>
---@field state table<any, any> for its features, each under a key of its own
---@field is_forgetful? boolean no script will ask what it received
---@field url? string
---@field argv? string[]
---@field calls ServerCall[] all that the client sent, but for responses
---@field subscriptions ServerCall[]
---@field sessions table<any, Session> legacy ones, by their id or their pipe
---@field sse_streams table<string, ServerCall> by the target that each names
---@field overrides { selector: Selector, reply: Reply, once?: boolean }[]
local Server = values.merge(require("peers.server.selection"))
Server.__index = Server

---@param recorder Recorder
---@param options ServerOptions
---@return Server
function Server.new(recorder, options)
  assert(values.has({ "modern", "legacy", "dual" }, options.era), 'era is "modern", "legacy" or "dual"')
  return setmetatable(
    values.merge(
      {
        versions = { table.unpack(protocol.MODERN_REVISIONS) },
        sse = options.strict,
        resumable = options.strict,
        info = { name = "mcpspar-server", version = host.version },
        legacy_versions = protocol.LEGACY_REVISIONS,
        tools = values.merge(features.fixtures.tools),
        prompts = values.merge(features.fixtures.prompts),
        resources = values.merge(features.fixtures.resources),
        templates = values.merge(features.fixtures.templates),
      },
      options,
      {
        recorder = recorder,
        id = recorder:new_id(),
        calls = {},
        subscriptions = {},
        sessions = {},
        sse_streams = {},
        state = {},
        overrides = {},
      }
    ),
    Server
  )
end

---@param revision string
---@return table capabilities
function Server:offers(revision)
  return self.capabilities or features.capabilities(revision)
end

---@param port integer 0 for any
function Server:listen(port)
  self.url = ("http://127.0.0.1:%d/mcp"):format(http.listen(self, port))
end

---@param program string mcpspar itself, which the client will spawn
function Server:listen_for_relay(program)
  self.argv = { program, "internal", "relay", tostring(stdio.listen_for_relay(self)) }
end

---Acknowledges a POST of HTTP+SSE, whose answers then go on the stream.
---@param calls ServerCall[] those of its messages
---@return boolean accepted
function Server:accept_post(calls)
  local first = calls[1]
  if not first.message or first.message.kind == "invalid" then
    return true
  elseif self.strict and features.offer("screen", first) then
    return false
  end
  first.http:respond(202)
  for _, call in ipairs(calls) do
    call.responder, call.http = assert(first.sse.http), nil
  end
  return true
end

---Called by a transport. An HTTP request that carries no message has no `message`.
---@param responder Exchange|Pipe
---@param message? Message
function Server:receive(responder, message)
  local batch = responder.channel.transport == "http" and message and message.batch or { message }
  local calls = {}
  for i = 1, math.max(#batch, 1) do
    calls[i] = ServerCall.new(self, responder, batch[i])
  end
  if not calls[1].sse then
    return self:dispatch(calls)
  end
  coroutines.spawn(function()
    self:dispatch(self:accept_post(calls) and calls or {})
  end)
end

---@param calls ServerCall[]
function Server:dispatch(calls)
  for _, call in ipairs(calls) do
    local message = call.message
    local is_response = message and (message.kind == "result" or message.kind == "error")
    if not is_response and not self.is_forgetful then
      table.insert(self.calls, call)
    end
    coroutines.spawn(function()
      self:reply_for(call)(call)
    end)
  end
end

---Waits until a legacy client can be reached outside its requests: by its GET stream, or on stdio.
---@param timeout_ms? number by default a short time, since a client need not open that stream at all
---@return ServerCall? outlet on which to `notify`, `ask` or `send`
function Server:outlet(timeout_ms)
  return coroutines.wait(function()
    for _, session in pairs(self.sessions) do
      if session:outlet() then
        return session:outlet()
      end
    end
  end, timeout_ms or math.min(self.timeout_ms, coroutines.scaled(STREAM_WAIT_MS)))
end

---Sends a notification to each open subscription and each legacy session that wants it. A session
---with no outlet misses it.
---@param method string
---@param params? table
function Server:publish(method, params)
  for _, listen in ipairs(self.subscriptions) do
    if listen:is_open() and listen:wants(method, params) then
      listen:notify(method, params)
    end
  end
  for _, session in pairs(values.merge(self.sessions)) do
    local outlet = session:wants(method, params) and session:outlet()
    if outlet then
      outlet:notify(method, params)
    end
  end
end

return Server
