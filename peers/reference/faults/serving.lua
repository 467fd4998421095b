-- Mutations that take hold of the reference server by method, or by what it declares.
local Server = require("peers.server")
local edits = require("peers.reference.faults.edits")
local event_loop = require("native.io")
local features = require("peers.server.features")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")
local wrap = require("peers.reference.mutations").wrap

local serving = {}

---@param options ServerOptions
---@return fun()
function serving.with_options(options)
  return edits.wrapping(Server, "new", function(original, recorder, usual)
    return original(recorder, values.merge(usual, options))
  end)
end

---@param call ServerCall
---@return string name that is the same throughout a process, and in no other
function serving.birth_of(call)
  call.server.state.birth = call.server.state.birth or ("%.6f"):format(event_loop.now())
  return call.server.state.birth
end

---@param method string
---@param handler fun(usual: Reply, call: ServerCall) for both eras
---@return fun()
function serving.method(method, handler)
  return function()
    for _, handlers in ipairs({ features.modern, features.legacy }) do
      if handlers[method] then
        wrap(handlers, method, handler)
      end
    end
  end
end

---@param method string
---@return fun()
function serving.without_method(method)
  return serving.method(method, function(_, call)
    call:error(protocol.METHOD_NOT_FOUND)
  end)
end

---@param method string of a notification or a request that the server sends
---@param edit fun(params: table, call: ServerCall): (false|nil) false to send nothing
---@return fun()
function serving.sending(method, edit)
  return edits.server_sends(function(message, call)
    if message.method == method then
      return edit(message.params, call)
    end
  end)
end

---@param method string
---@param name string a member of its results
---@param value any nil to remove it
---@return fun()
function serving.with_member(method, name, value)
  return edits.server_results(method, function(result)
    result[name] = value
  end)
end

---Answers with a result where the server would refuse a request for a method.
---@param method string
---@param result table
---@param picks? fun(params: table): any which requests; by default all
---@return fun()
function serving.never_refusing(method, result, picks)
  return edits.server_sends(function(message, call)
    if call.method == method and message.error and (not picks or picks(call.params)) then
      message.error, message.result = nil, call:response(result).result
    end
  end)
end

---@param method string
---@param from integer
---@param to integer
---@return fun()
function serving.recoding(method, from, to)
  return edits.server_sends(function(message, call)
    if call.method == method and values.get(message.error, "code") == from then
      message.error.code = to
    end
  end)
end

---Leaves a capability out of what the server says, and changes nothing else.
---@param capability string
---@return fun()
function serving.hiding(capability)
  return edits.server_sends(function(message)
    (values.get(message.result, "capabilities") or {})[capability] = nil
  end)
end

---Takes capabilities away, with their methods.
---@param ... string
---@return fun()
function serving.lacking(...)
  local lacking = { ... }
  return edits.wrapping(Server, "offers", function(original, server, revision)
    local offered = original(server, revision)
    for _, capability in ipairs(lacking) do
      offered[capability] = nil
    end
    return offered
  end)
end

---@param method string a listing
---@param member string
---@param edit fun(entry: table)
---@return fun()
function serving.each_entry(method, member, edit)
  return edits.server_results(method, function(result)
    for _, entry in ipairs(result[member] or {}) do
      edit(entry)
    end
  end)
end

---Adds an entry to the first page of a listing.
---@param method string
---@param member string
---@param name_for fun(call: ServerCall): string?
---@return fun()
function serving.extra_entry(method, member, name_for)
  return edits.server_sends(function(message, call)
    local name = call.method == method and message.result and not call.params.cursor and name_for(call)
    if name then
      table.insert(
        message.result[member],
        { name = name, uri = member == "resources" and "test://" .. name or nil }
      )
    end
  end)
end

return serving
