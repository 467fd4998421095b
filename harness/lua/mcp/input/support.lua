-- Whether a client's capabilities cover an input request.
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

local support = {}

---@param capabilities any
---@param mode any
---@return boolean
function support.has_mode(capabilities, mode)
  local declared = get(capabilities, "elicitation")
  -- A capability that names no mode stands for forms.
  return get(declared, mode) ~= nil or (declared ~= nil and mode == "form" and get(declared, "url") == nil)
end

---@param params any those of a sampling request
---@return boolean
function support.offers_tools(params)
  return get(params, "tools") ~= nil or get(params, "toolChoice") ~= nil
end

---@param capabilities any
---@param request any
---@return table? lacking what the client would have to declare as well
function support.lacks(capabilities, request)
  local method, params = get(request, "method"), get(request, "params")
  local name, mode = protocol.INPUT_CAPABILITY[method], get(params, "mode") or "form"
  if method == inputs.ELICITATION and not support.has_mode(capabilities, mode) then
    return { elicitation = { [mode] = {} } }
  elseif
    method == inputs.SAMPLING
    and support.offers_tools(params)
    and not get(capabilities, name, "tools")
  then
    return { sampling = { tools = {} } }
  end
  return name and not get(capabilities, name) and { [name] = {} } or nil
end

return support
