-- The flaws of a legacy server's request for input, given what the client has declared.
local inputs = require("harness.lua.mcp.inputs")
local sampling = require("harness.lua.mcp.input.sampling")
local support = require("harness.lua.mcp.input.support")
local values = require("harness.lua.core.values")

local OWN_CONTROL = { has_own_control = true }

---@param request Message
---@param add AddFlaw
local function of_sampling(request, add)
  local messages = values.array(request.params.messages)
  for _, message in ipairs(messages) do
    local words = sampling.malformed(message)
    if words then
      return add("malformed-sampling", words, OWN_CONTROL)
    end
  end
  if sampling.mixed(messages) or sampling.unbalanced(messages) then
    add("unbalanced-tools", "tool uses and results that do not match", OWN_CONTROL)
  end
end

---@param request Message
---@param add AddFlaw
return function(request, add)
  local method, declared = request.method, request:capabilities("client")
  local lacking = declared and support.lacks(declared, request)
  local name = lacking and next(lacking)
  if method == inputs.ROOTS and lacking then
    add("undeclared-roots", "a capability that the client did not declare")
  elseif lacking then
    local kind = method == inputs.SAMPLING and "undeclared-tools" or "undeclared-mode"
    add(values.get(declared, name) and kind or "other", "what needs " .. values.show(lacking), OWN_CONTROL)
  end
  if method == inputs.SAMPLING then
    of_sampling(request, add)
  end
end
