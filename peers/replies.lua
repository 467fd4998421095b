-- Ready-made replies for `server:on`. Those that no well-behaved server would give unprompted are
-- deliberate, so the harness's own rules leave them alone.
local values = require("harness.lua.core.values")

---@alias Reply fun(call: ServerCall)

---@class RpcReplies
local rpc = {}
---@class HttpReplies
local http = {}
---@class StdioReplies
local stdio = {}

---@param act Reply
---@return Reply
local function deliberately(act)
  return function(call)
    call.deliberate = true
    act(call)
  end
end

---@param result table
---@return Reply
function rpc.result(result)
  return function(call)
    call:result(result)
  end
end

---@param fields { inputRequests?: table, requestState?: string }
---@return Reply
function rpc.input_required(fields)
  return rpc.result(values.merge(fields, { resultType = "input_required" }))
end

---A result with nothing added to it.
---@param result any
---@return Reply
function rpc.exactly(result)
  return deliberately(function(call)
    call:send({ jsonrpc = "2.0", id = call.id, result = result }, true)
  end)
end

---@param code integer
---@param options? ErrorOptions
---@return Reply
function rpc.error(code, options)
  return deliberately(function(call)
    call:error(code, options)
  end)
end

---Leaves the request unanswered, and on HTTP its connection open.
---@return Reply
function rpc.silence()
  return deliberately(function() end)
end

---Lets another reply break the rules.
---@param reply? Reply by default, the usual one
---@return Reply
function rpc.deliberate(reply)
  return deliberately(reply or function(call)
    call:default()
  end)
end

---@param act fun(exchange: Exchange)
---@return Reply
local function on_http(act)
  return deliberately(function(call)
    act(assert(call.http, 'an http reply needs transport = "http"'))
  end)
end

---@param status integer
---@param options? { headers?: Headers, body?: string }
---@return Reply
function http.status(status, options)
  options = options or {}
  return on_http(function(exchange)
    exchange:respond(status, options.headers, options.body)
  end)
end

---Any bytes in place of a response, after which the connection is closed.
---@param bytes string
---@return Reply
function http.raw(bytes)
  return on_http(function(exchange)
    exchange:raw(bytes)
    exchange:cut()
  end)
end

---@return Reply
function http.close()
  return on_http(function(exchange)
    exchange:cut()
  end)
end

---@return Reply
function http.reset()
  return on_http(function(exchange)
    exchange:reset()
  end)
end

---@param status integer
---@return Reply
function stdio.exit(status)
  return deliberately(function(call)
    assert(call.stdio, 'a stdio reply needs transport = "stdio"'):exit(status)
  end)
end

return { rpc = rpc, http = http, stdio = stdio }
