-- The scripted server's methods by which a script picks out calls: to answer them, or to look at them.
local ServerCall = require("peers.server.call")
local coroutines = require("harness.lua.core.coroutines")
local json = require("native.json")
local replies = require("peers.replies")
local values = require("harness.lua.core.values")

---@alias Selector string|fun(call: ServerCall): any a method, an HTTP verb, "*", or a test

---@class Server
local Server = {}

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
  return coroutines.wait(function()
    return self:received(selector)[position or 1]
  end, self.timeout_ms)
end

return Server
