-- The places where most mutations take hold: what the reference client and server are about to send, or any
-- function of theirs.
local Client = require("peers.client")
local ServerCall = require("peers.server.call")
local json = require("native.json")
local wrap = require("peers.reference.mutations").wrap

local edits = {}

---@param edit fun(message: table, bend: Bend, client: Client)
---@return fun()
function edits.client_sends(edit)
  return function()
    wrap(Client, "transmit", function(original, client, message, bend)
      message, bend = json.decode(json.encode(message)), bend or {}
      edit(message, bend, client)
      return original(client, message, bend)
    end)
  end
end

---@param method string
---@param edit fun(params: table, message: table, client: Client)
---@return fun()
function edits.client_requests(method, edit)
  return edits.client_sends(function(message, _, client)
    if message.method == method then
      edit(message.params, message, client)
    end
  end)
end

---@param edit fun(message: table, call: ServerCall): (integer|false|nil) a new status, or false to send nothing
---@return fun()
function edits.server_sends(edit)
  return function()
    wrap(ServerCall, "send", function(original, call, message, is_last, status)
      message = json.decode(json.encode(message))
      local changed = edit(message, call)
      if changed ~= false then
        original(call, message, is_last, changed or status)
      end
    end)
  end
end

---@param method string
---@param edit fun(result: table, message: table): (false|nil)
---@return fun()
function edits.server_results(method, edit)
  return edits.server_sends(function(message, call)
    if call.method == method and message.result then
      return edit(message.result, message)
    end
  end)
end

---@param code integer
---@param edit fun(error: table, message: table): (integer|nil)
---@return fun()
function edits.server_errors(code, edit)
  return edits.server_sends(function(message)
    if message.error and message.error.code == code then
      return edit(message.error, message)
    end
  end)
end

---@param owner table
---@param name string
---@param replacement fun(original: function, ...: any): ...
---@return fun()
function edits.wrapping(owner, name, replacement)
  return function()
    wrap(owner, name, replacement)
  end
end

---@param layer table one of the reference client's, which requests then go past
---@return fun()
function edits.bypassing(layer)
  return edits.wrapping(layer, "request", function(_, _, proceed, command)
    return proceed(command)
  end)
end

return edits
