-- Calling a tool with arguments that its inputSchema forbids.
local schemas = require("requirements.lib.schemas")
local values = require("harness.lua.core.values")

---Each differs from `good` in one argument, in a way that no conversion could mend.
---@param source table the tool's inputSchema
---@param good table
---@param revision string
---@return table[] spoiled one with an argument left out and one with a wrong type, as far as the schema forbids them
local function spoiled(source, good, revision)
  local found = {}
  for _, leaves_out in ipairs({ true, false }) do
    for _, name in ipairs(values.keys(good)) do
      local bad = values.merge(good)
      bad[name] = not leaves_out and (type(good[name]) == "table" and 7 or { wrong = { "type" } }) or nil
      if schemas.apply(source, bad, revision) == "invalid" then
        found[#found + 1] = bad
        break
      end
    end
  end
  return found
end

---@param t Context
---@param client Client
---@param tool table
---@param control Call a call of it that worked
return function(t, client, tool, control)
  local params = control.request.params
  for _, bad in ipairs(spoiled(values.object(tool.inputSchema), params.arguments, t.revision)) do
    if
      client:obtain("tools/call", { name = params.name, arguments = bad }, { deliberate = true }).timed_out
    then
      return
    end
  end
end
