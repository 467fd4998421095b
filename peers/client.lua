-- The scripted client: well-behaved in either era, except where a request is bent.
local Call = require("peers.client.call")
local HttpLink = require("peers.client.http")
local SseLink = require("peers.client.sse")
local StdioLink = require("peers.client.stdio")
local answers = require("peers.client.answers")
local completion = require("peers.client.completion")
local coroutines = require("harness.lua.core.coroutines")
local exclusions = require("peers.client.exclusions")
local host = require("native.host")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

---@class ClientOptions
---@field revision? string
---@field url? string
---@field command? string[]
---@field headers? string[] as "Name: value", for every request
---@field capabilities? table
---@field sse? boolean its HTTP is the HTTP+SSE transport
---@field resumes? boolean false leaves a legacy stream that ends early as it is
---@field holding? boolean|string it leaves a legacy server's requests, or those of that method, for the script
---@field handshake? boolean
---@field completes? boolean every request comes back with its state, as one of `obtain` does
---@field takes_tasks? boolean for `obtain`
---@field connection? KeptConnection
---@field prefers_streams? boolean its Accept header names event streams first
---@field is_reversed? boolean it gives a listing's entries last first
---@field fresh? boolean on stdio, it needs a process that has served no other scenario
---@field reuse? ProcessReuse
---@field timeout_ms? number
---@field startup_ms? number
---@field retries? Retries|false without them, a 429, a 503 or a redirect is an answer like any other
---@field excluded? string[] globs of the resources and prompts that it may not use
---@field balancer? Balancer
---@field replica? integer the only one that it talks to
---@field substitute? false|fun(params: table): (table, StandIn?) gives a fixture's call to its stand-in
---@field known_tools? table<string, table> definitions to mirror parameters by, until it has been sent any
---@field form_values? table what it puts in the fields of these names
---@field known_revision? string one that the server is known to speak

---Gives a result, or nil and an error.
---@alias RequestHandler fun(request: Message): table?, table?

---@class Client: ClientOptions
---@field revision string
---@field timeout_ms number
---@field recorder Recorder
---@field link HttpLink|StdioLink
---@field info table
---@field last_id integer
---@field sent_count integer of its messages and HTTP requests
---@field is_greeted? boolean its session began with the usual handshake
---@field missed? string what it was to fetch and could not, which leaves its scenario not judged in full
---@field awaited? Call the one that a script is waiting for
---@field unanswered? Call the latest that a script waited for in vain
---@field refused? Call the latest that was bent, and refused
---@field tries_first? integer a replica that gets each request, before the usual one does if it refuses
---@field not_carried_over? string what the first replica that refused was sent, and what it said
---@field session_id? string
---@field had_session? boolean it had a session id when a scenario was last given it
---@field agreed_version? string
---@field stream? Call its standalone GET stream
---@field tools table<string, table> the definitions that it has been sent, by name
---@field calls table<Message, Call> by their requests
---@field notifications Message[] all that the server sent
---@field handlers table<string, table|RequestHandler>
---@field on_not_found? fun(call: Call) is told of a 404 before the script that waits for it
---@field on_notification? fun(notification: Message)
local Client = values.merge(
  require("peers.client.wrapping"),
  require("peers.client.session"),
  require("peers.client.paging")
)
Client.__index = Client

---@param recorder Recorder
---@param options ClientOptions
---@return Client
function Client.new(recorder, options)
  local self = setmetatable(
    values.merge({ capabilities = {}, headers = {} }, options, {
      recorder = recorder,
      info = { name = "mcpspar-client", version = host.version },
      last_id = 0,
      sent_count = 0,
      calls = setmetatable({}, { __mode = "k" }),
      tools = {},
      notifications = {},
      handlers = {},
    }),
    Client
  )
  self.link = self.url and (self.sse and SseLink or HttpLink).new(self) or StdioLink.new(self)
  return self
end

---Writes bytes as they are: to standard input, or in place of a whole HTTP request.
---@param bytes string
---@return Call
function Client:raw(bytes)
  exclusions.enforce(self.excluded, bytes)
  local call = Call.new(self, {})
  self.link:send_raw(call, bytes)
  return call
end

---Sends a request without waiting for the response.
---@param method string
---@param params? table
---@param bend? Bend
---@return Call
function Client:send(method, params, bend)
  bend = bend or {}
  self.last_id = self.last_id + 1
  local stand_in
  if self.substitute and method == "tools/call" and params then
    params, stand_in = self.substitute(params)
  end
  params = self:stamp(method, params or {}, bend)
  local call =
    self:transmit({ jsonrpc = "2.0", id = bend.id or self.last_id, method = method, params = params }, bend)
  call.stand_in = stand_in
  if self.completes or bend.completes then
    completion.follow_rounds(call, bend)
  end
  return call
end

---@param method string
---@param params? table
---@param bend? Bend
---@return Call
function Client:request(method, params, bend)
  return self:send(method, params, bend):wait()
end

---As `request`, but comes back with the state for as long as that is all that the server asks for. If the
---client `takes_tasks`, a tool may answer with one, whose outcome is then the call's.
---@param method string
---@param params table
---@param bend? Bend
---@return Call
function Client:obtain(method, params, bend)
  local takes_task = self.takes_tasks and method == "tools/call"
  if takes_task then
    local meta = { [protocol.META.client_capabilities] = values.merge(self.capabilities, tasks.DECLARING) }
    params = values.merge(params, { _meta = values.merge(meta, params._meta) })
  end
  local call = self:request(method, params, values.merge(bend, { completes = true }))
  if takes_task then
    completion.follow_task(call)
  end
  return call
end

---As `coroutines.wait`, but a pause before a request is sent again does not count.
---@generic T
---@param ready fun(): T?
---@param timeout_ms number
---@return T?
function Client:wait(ready, timeout_ms)
  if self.retries then
    return self.retries:wait(ready, timeout_ms)
  end
  return coroutines.wait(ready, timeout_ms)
end

---On HTTP this waits for the status, so that what is sent next cannot overtake it.
---@param method string
---@param params? table
---@param bend? Bend
---@return Call
function Client:notify(method, params, bend)
  return self:transmit({ jsonrpc = "2.0", method = method, params = params }, bend):wait()
end

---Waits for the first thing that comes of the subscription.
---@param filter table
---@param bend? Bend
---@return Call
function Client:listen(filter, bend)
  local call = self:send("subscriptions/listen", { notifications = filter }, bend)
  call:await()
  return call
end

---Waits for a notification, whichever stream it comes on.
---@param method string
---@param position? integer among those of that method so far
---@param timeout_ms? number
---@return Message?
function Client:await(method, position, timeout_ms)
  return self:wait(function()
    return values.filter(self.notifications, function(notification)
      return notification.method == method
    end)[position or 1]
  end, timeout_ms or self.timeout_ms)
end

---Sets the answer to a server's request or input request.
---@param method string
---@param answer table|RequestHandler
---@return Client
function Client:on(method, answer)
  self.handlers[method] = answer
  return self
end

---Called by the link for each message from the server.
---@param message Message
function Client:receive(message)
  self.tools = message.channel.conversation.declared.tools
  local call = self.calls[message.request or message.cause]
  if call then
    call:receive(message)
  end
  if message.kind == "notification" then
    table.insert(self.notifications, message)
    if self.on_notification then
      self.on_notification(message)
    end
  elseif message.kind == "request" and not protocol.is_modern(message.revision) then
    if self.holding ~= true and self.holding ~= message.method then
      self:answer(message)
    end
  end
end

---@param request Message a legacy server's
---@return Call
function Client:answer(request)
  return self:transmit(answers.respond(self, request))
end

function Client:close()
  self:end_session()
  self.link:close()
end

return Client
