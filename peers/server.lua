-- The scripted server: well-behaved in either era, except where a scenario says otherwise.
local ServerCall = require("peers.server.call")
local features = require("peers.server.features")
local http = require("peers.server.http")
local json = require("native.json")
local protocol = require("peers.protocol")
local replies = require("peers.replies")
local stdio = require("peers.server.stdio")
local tasks = require("harness.runtime.tasks")
local values = require("harness.runtime.values")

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
---@field resumable? boolean the streams of legacy requests have event ids, and can be resumed; likewise
---@field strict? boolean refuse a client's mistakes; otherwise they are left to the rules
---@field refusing? boolean refuse every TCP connection
---@field timeout_ms? number

---@alias Selector string|fun(call: ServerCall): any a method, an HTTP verb, "*", or a test

---What a transport hands its requests to.
---@class Receiver
---@field tape Tape
---@field is_aside? boolean what it serves is not MCP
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
local Server = {}
Server.__index = Server

---@param tape Tape
---@param options ServerOptions
---@return Server
function Server.new(tape, options)
  assert(values.has({ "modern", "legacy", "dual" }, options.era), 'era is "modern", "legacy" or "dual"')
  return setmetatable(
    values.merge(
      {
        versions = { protocol.MODERN },
        sse = options.strict,
        resumable = options.strict,
        info = { name = "mcpspar-server", version = require("native.host").version },
        legacy_versions = protocol.LEGACY_REVISIONS,
        tools = values.merge(features.fixtures.tools),
        prompts = values.merge(features.fixtures.prompts),
        resources = values.merge(features.fixtures.resources),
        templates = values.merge(features.fixtures.templates),
      },
      options,
      {
        tape = tape,
        id = tape:new_id(),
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

---@param self Server
---@param selector Selector
---@param reply Reply|table
---@param once? boolean
---@return Server
local function override(self, selector, reply, once)
  reply = type(reply) == "table" and replies.rpc.result(reply) or reply
  if type(reply) ~= "function" then
    error("a reply is a function or a result table, not " .. type(reply), 0)
  end
  table.insert(self.overrides, { selector = selector, reply = reply, once = once })
  return self
end

---Replaces the usual behaviour. A later `on` wins over an earlier one.
---@param selector Selector
---@param reply Reply|table a table is a result
---@return Server
function Server:on(selector, reply)
  return override(self, selector, reply)
end

---As `on`, for one call. These come before any `on`, in the order given.
---@param selector Selector
---@param reply Reply|table
---@return Server
function Server:once(selector, reply)
  return override(self, selector, reply, true)
end

---@param selector Selector
---@param call ServerCall
---@return boolean
local function selects(selector, call)
  if type(selector) == "function" then
    return selector(call)
  end
  return selector == call.method or (selector == "*" and call.id ~= nil)
end

---@param call ServerCall
---@return Reply
function Server:reply_for(call)
  local reply = ServerCall.default
  for i, entry in ipairs(self.overrides) do
    if selects(entry.selector, call) then
      reply = entry.reply
      if entry.once then
        table.remove(self.overrides, i)
        break
      end
    end
  end
  return reply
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
  tasks.spawn(function()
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
    tasks.spawn(function()
      self:reply_for(call)(call)
    end)
  end
end

---@param selector? Selector
---@return ServerCall[]
function Server:received(selector)
  return values.filter(self.calls, function(call)
    return call.message and (not selector or selects(selector, call))
  end)
end

---@param verb string
---@return ServerCall[] requests the HTTP requests with that verb that carried no message
function Server:fetched(verb)
  return values.filter(self.calls, function(call)
    return not call.message and call.method == verb and not call.responder.channel.is_aside
  end)
end

---@return string[] methods of the requests and notifications so far, in order
function Server:methods()
  local methods = json.array()
  for _, call in ipairs(self:received()) do
    methods[#methods + 1] = call.method
  end
  return methods
end

---@param selector Selector
---@param position? integer
---@return ServerCall? call nil if it did not come in time
function Server:await(selector, position)
  return tasks.wait(function()
    return self:received(selector)[position or 1]
  end, self.timeout_ms)
end

---Waits until a legacy client can be reached outside its requests: by its GET stream, or on stdio.
---@param timeout_ms? number by default a short time, since a client need not open that stream at all
---@return ServerCall? outlet on which to `notify`, `ask` or `send`
function Server:outlet(timeout_ms)
  return tasks.wait(function()
    for _, session in pairs(self.sessions) do
      if session:outlet() then
        return session:outlet()
      end
    end
  end, timeout_ms or math.min(self.timeout_ms, STREAM_WAIT_MS))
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
