-- Takes the driver's place when a person works the client: each command becomes a line that says what
-- to do next, and is over when the server has seen it done. What the application got stays unknown.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class Step: Outcome
---@field context ServeContext
---@field server Server
---@field sent { message: table }
---@field is_done fun(call: ServerCall): any whether a call completes it
---@field claimed table<ServerCall, true> the calls that have completed a step of this connection
---@field asked table[] the requests that this connection has been told to make
---@field number? integer its place among them
---@field call? ServerCall
local Step = {}
Step.__index = Step

---@param fields table
---@return Step
local function new_step(fields)
  local unknown = { is_unreported = true, result = values.UNKNOWN, error = values.UNKNOWN }
  return setmetatable(values.merge(unknown, fields), Step)
end

---@param call ServerCall
---@return any result
local function result_of(call)
  return values.get(call.message, "response", "result")
end

---@param setup? table as a driver would get it
---@return string
local function in_words(setup)
  return setup and next(setup) and "; set it up with " .. json.encode(setup) or ""
end

---@return Step self
function Step:wait()
  local calls = self.server.calls
  self.call = self.call
    or self.context:wait(function()
      for _, call in ipairs(calls) do
        if not self.claimed[call] and self.is_done(call) then
          return call
        end
      end
    end)
  self.ok = self.call ~= nil
  if not self.server:received()[1] then
    self.context:skip("no client sent anything")
  end
  if self.call and self.sent.message.method then
    self.claimed[self.call] = true
  end
  return self
end

---@return string
function Step:describe()
  return self.ok and "done" or "the session ended before the client had done it"
end

---@return Evidence[]
function Step:evidence()
  return self.call and self.call:evidence() or {}
end

---@param method string
---@param params table
---@param is_done fun(call: ServerCall): any
---@param setup? table
---@return Step
function Step:ask_for(method, params, is_done, setup)
  if not self.ok then
    return self
  elseif not self.context.is_over then
    local given = next(params) and " " .. json.encode(params) or ""
    self.context.capture:say("next: have the client send " .. method .. given .. in_words(setup))
  end
  table.insert(self.asked, params)
  return new_step({
    context = self.context,
    server = self.server,
    claimed = self.claimed,
    asked = self.asked,
    number = #self.asked,
    sent = { message = { method = method, params = params } },
    is_done = function(call)
      return call.method == method and is_done(call)
    end,
  })
end

---@param method string
---@param params? table
---@param options? RequestOptions
---@return Step
function Step:send(method, params, options)
  -- How an application retries makes no difference on the wire.
  local setup = values.merge(options)
  setup.manual = nil
  return self:ask_for(method, params or {}, function(call)
    local result = result_of(call)
    return result and values.get(result, "resultType") ~= "input_required"
  end, setup)
end

---@param method string
---@param params? table
---@param options? RequestOptions
---@return Step
function Step:request(method, params, options)
  return self:send(method, params, options):wait()
end

Step.try = Step.request

---@param filter table
---@return Step
function Step:listen(filter)
  return self
    :ask_for("subscriptions/listen", { notifications = filter }, function(call)
      return call.honoured or not call:is_open()
    end)
    :wait()
end

---@return Step
function Step:cancel()
  if self.number then
    local words = "next: have the client cancel request %d of those asked for on this connection (%s)"
    self.context.capture:say(words:format(self.number, self.sent.message.method))
  end
  return self
end

---@return Step
function Step:close()
  if self.ok and not self.context.is_over then
    self.context.capture:say("next: close the client")
  end
  return self
end

---@return any
function Step:await()
  return values.UNKNOWN
end

Step.ending = Step.await

---@class ManualDriver
---@field context ServeContext
local ManualDriver = {}
ManualDriver.__index = ManualDriver

---@param context ServeContext
---@return ManualDriver
function ManualDriver.new(context)
  return setmetatable({ context = context }, ManualDriver)
end

---@param options ConnectOptions
---@return string
local function manner_of(options)
  if options.prior then
    return " that already has this discovery result: " .. json.encode(options.prior)
  elseif options.mode == "auto" then
    return " that finds out the server's era by itself"
  elseif options.mode == "legacy" then
    return " in legacy mode, which begins with initialize"
  end
  return options.mode and " that is pinned to " .. options.mode
    or ", which begins with server/discover or initialize"
end

---@param server Server
---@param options ConnectOptions
---@return table
local function setup_of(server, options)
  local setup = values.merge({ transport = server.sse and "sse" or nil }, options)
  setup.mode, setup.prior, setup.transport = nil, nil, setup.transport or nil
  return setup
end

---@param call ServerCall
---@return any
local function shows_connection(call)
  if call.method == "server/discover" then
    return result_of(call)
  end
  return call.message
    and call.method ~= "initialize"
    and (call.id ~= nil or not protocol.is_modern(call.message.revision))
end

---@param server Server
---@param options? ConnectOptions
---@return Step connection
function ManualDriver:connect(server, options)
  local context = self.context
  options = options or {}
  context.armed, context.begins_with_call = server, options.mode ~= "auto" and options.mode ~= "legacy"
  context.capture:say("next: connect a client" .. manner_of(options) .. in_words(setup_of(server, options)))
  local fields = {
    context = context,
    server = server,
    claimed = {},
    asked = {},
    sent = { message = {} },
    is_done = shows_connection,
  }
  local connection = new_step(fields)
  -- Such a client has nothing to send until it is told its first request.
  connection.ok = options.prior ~= nil or protocol.is_known(options.mode)
  if not connection.ok and not connection:wait().ok and context.transport == "stdio" then
    context:skip("the client left while connecting, and may have gone on with another process")
  end
  return connection
end

return ManualDriver
