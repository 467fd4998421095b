-- Sets of HTTP headers that a script can bend.
local values = require("harness.lua.core.values")

---A list of values repeats the header, and false leaves it out.
---@alias Headers table<string, string|string[]|false>

local headers = {}

---Later sets replace headers of the same name in any case, and their spelling is kept.
---@param ... Headers?
---@return { name: string, value: string|false }[] fields sorted by name
function headers.combine(...)
  local chosen = {}
  for i = 1, select("#", ...) do
    for name, value in pairs(select(i, ...) or {}) do
      chosen[name:lower()] = { name = name, value = value }
    end
  end
  local fields = {}
  for _, key in ipairs(values.keys(chosen)) do
    local name, given = chosen[key].name, chosen[key].value
    for _, value in ipairs(type(given) == "table" and given or { given }) do
      fields[#fields + 1] = { name = name, value = value and tostring(value) }
    end
  end
  return fields
end

---@param lines string[] as "Name: value"
---@return Headers
function headers.parse(lines)
  local parsed = {}
  for _, line in ipairs(lines) do
    local name, value = line:match("^([^:]*):[ \t]*(.*)")
    parsed[name] = parsed[name] or {}
    table.insert(parsed[name], value)
  end
  return parsed
end

---libcurl drops a header given as "Name:", and sends an empty one for "Name;".
---@param fields { name: string, value: string|false }[]
---@return string[]
function headers.for_curl(fields)
  local lines = {}
  for i, field in ipairs(fields) do
    lines[i] = field.name .. (field.value == "" and ";" or field.value and ": " .. field.value or ":")
  end
  lines[#lines + 1] = "Expect:"
  return lines
end

return headers
