-- Calling a tool with arguments that its inputSchema forbids.
local schemas = require("requirements.lib.schemas")
local values = require("harness.lua.core.values")

---Each differs from `good` in one argument, in a way that no conversion could mend.
---@param source table the tool's inputSchema
---@param good table
---@param revision string
---@param is_varied boolean the last argument is left out, and not the first
---@return table[] spoiled one with an argument left out and one with a wrong type, as far as the schema forbids them
local function spoiled(source, good, revision, is_varied)
  local found = {}
  for _, leaves_out in ipairs({ true, false }) do
    local names = values.keys(good)
    -- A server may look at its first argument alone, or at its last.
    table.sort(names, leaves_out and is_varied and function(a, b)
      return a > b
    end or nil)
    for _, name in ipairs(names) do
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
  for _, bad in
    ipairs(spoiled(values.object(tool.inputSchema), params.arguments, t.revision, t:catalogue_has(3)))
  do
    if
      client:obtain("tools/call", { name = params.name, arguments = bad }, { deliberate = true }).timed_out
    then
      return
    end
  end
end
