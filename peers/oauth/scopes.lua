-- Sets of scopes, as lists.
local values = require("harness.lua.core.values")

local scopes = {}

---@param text any
---@return string[]
function scopes.split(text)
  local list = {}
  for scope in (type(text) == "string" and text or ""):gmatch("[^ ]+") do
    list[#list + 1] = scope
  end
  return list
end

---@param list string[]
---@return string? text nil for none
function scopes.join(list)
  return list[1] and table.concat(list, " ")
end

---@param list string[]
---@param others string[]
---@return string[] rest those of `list` that are not among `others`
function scopes.without(list, others)
  return values.filter(list, function(scope)
    return not values.has(others, scope)
  end)
end

---@param first string[]
---@param second string[]
---@return string[]
function scopes.union(first, second)
  local added = scopes.without(second, first)
  return table.move(added, 1, #added, #first + 1, table.move(first, 1, #first, 1, {}))
end

---@param metadata any a resource's or an issuer's
---@return string[]
function scopes.supported_by(metadata)
  return values.filter(values.array(values.get(metadata, "scopes_supported")), function(scope)
    return type(scope) == "string"
  end)
end

return scopes
