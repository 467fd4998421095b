-- Gateways that change what passes through them.
local fault = require("peers.reference.faults.fault")
local gateway = require("peers.reference.gateway")
local mutations = require("peers.reference.mutations")
local values = require("harness.lua.core.values")

local MESSAGES, LISTINGS = "gateway/messages/same-era", "gateway/listings/same-era"
local MODERN = { revision = "2026-07-28" }

---@param name "outgoing"|"incoming"
---@param edit fun(object: table) changes the params or the result
---@return fun()
local function editing(name, edit)
  return function()
    mutations.wrap(gateway, name, function(usual, ...)
      local object = usual(...)
      edit(object)
      return object
    end)
  end
end

---@param object any
local function round_numbers(object)
  for key, member in pairs(values.object(object)) do
    object[key] = math.type(member) == "integer" and member + 0.0 or member
  end
end

return {
  fault(
    "gateway:request:unchanged",
    "drops the arguments that are null",
    MESSAGES,
    editing("outgoing", function(params)
      values.object(params.arguments).nothing = nil
    end)
  ),
  fault(
    "gateway:result:unchanged",
    "loses isError",
    MESSAGES,
    editing("incoming", function(result)
      result.isError = nil
    end)
  ),
  fault(
    "gateway:meta:unchanged",
    "gives results a _meta of its own",
    MESSAGES,
    editing("incoming", function(result)
      result._meta = nil
    end)
  ),
  fault(
    "gateway:meta:unchanged",
    "forwards no _meta of the client's",
    MESSAGES,
    editing("outgoing", function(params)
      params._meta = nil
    end)
  ),
  fault(
    "gateway:members:unknown-kept",
    "forwards only the params that it knows",
    "gateway/messages/across-eras",
    editing("outgoing", function(params)
      params.mcpsparFuture = nil
    end)
  ),
  fault(
    "gateway:numbers:exact",
    "reads each number as a double",
    MESSAGES,
    editing("outgoing", function(params)
      round_numbers(params.arguments)
    end)
  ),
  fault("gateway:error:unchanged", "drops the data of errors", MESSAGES, function()
    mutations.wrap(gateway, "answer", function(usual, call, sent)
      values.object(sent and sent.error).data = nil
      usual(call, sent)
    end)
  end),
  fault(
    "gateway:listing:unchanged",
    "lists only the upstream's first page",
    LISTINGS,
    editing("incoming", function(result)
      result.nextCursor = result.tools and result.nextCursor
    end)
  ),
  fault(
    "gateway:state:returned",
    "trims the state",
    "gateway/input/same-era",
    editing("outgoing", function(params)
      params.requestState = params.requestState and params.requestState:match("^%s*(.-)%s*$")
    end),
    MODERN
  ),
  fault(
    "gateway:input:relayed",
    "declares roots, and never asks the client for them",
    "gateway/input",
    function()
      mutations.wrap(gateway, "ask", function(usual, call, method, params)
        return method ~= "roots/list" and usual(call, method, params) or nil
      end)
    end,
    { revision = "2025-11-25" }
  ),
  fault(
    "jsonrpc:result:states-type",
    "gives a modern client the results of a legacy upstream as they are",
    "gateway/messages/across-eras",
    function()
      mutations.wrap(gateway, "answer", function(usual, call, sent)
        if sent and sent.ok and call.method == "tools/call" then
          return call:send({ jsonrpc = "2.0", id = call.id, result = sent.result }, true)
        end
        usual(call, sent)
      end)
    end,
    MODERN
  ),
  fault(
    "gateway:capability:carried",
    "declares the upstream's capabilities across the eras too",
    "gateway/capabilities/across-eras",
    function()
      function gateway.offers(link)
        return { tools = {}, completions = link.offered.completions, prompts = link.offered.prompts and {} }
      end
    end
  ),
  fault(
    "gateway:capability:carried",
    "declares sampling upstream for every client",
    "gateway/capabilities/same-era",
    function()
      mutations.wrap(gateway, "capabilities_for", function(usual, call)
        return values.merge(usual(call), { sampling = {} })
      end)
    end
  ),
}
