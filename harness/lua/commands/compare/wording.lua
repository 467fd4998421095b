-- A change to a value, in words.
local values = require("harness.lua.core.values")

local LONGEST, CONTEXT = 160, 30

---@param text string
---@param from integer
---@return string
local function tail(text, from)
  return values.show(from > 1 and "..." .. text:sub(text:find("[^\x80-\xBF]", from) or from) or text, LONGEST)
end

---@param list any[]
---@param other any[]
---@return any[] lacking the items that the other does not have
local function without(list, other)
  local held = {}
  for _, item in ipairs(other) do
    held[values.show(item, math.maxinteger)] = true
  end
  return values.filter(list, function(item)
    return not held[values.show(item, math.maxinteger)]
  end)
end

---@param label string
---@param old any
---@param new any
---@return string
return function(label, old, new)
  if old == nil or new == nil then
    local value = old == nil and values.show(new, LONGEST) or values.show(old, LONGEST)
    return ("%s %s: %s"):format(label, old == nil and "added" or "removed", value)
  elseif type(old) == "string" and type(new) == "string" then
    -- The difference may be at the end of a long description.
    local same = 0
    while same < #old and old:byte(same + 1) == new:byte(same + 1) do
      same = same + 1
    end
    local from = same > 2 * CONTEXT and same - CONTEXT or 1
    return ("%s %s -> %s"):format(label, tail(old, from), tail(new, from))
  end
  local lost, gained =
    without(values.array(old), values.array(new)), without(values.array(new), values.array(old))
  if values.get(old, 1) ~= nil and values.get(new, 1) ~= nil and #lost + #gained > 0 then
    local words = { lost[1] ~= nil and "loses " .. values.show(lost, LONGEST) or nil }
    words[#words + 1] = gained[1] ~= nil and "gains " .. values.show(gained, LONGEST) or nil
    return label .. " " .. table.concat(words, " and ")
  end
  return ("%s %s -> %s"):format(label, values.show(old, LONGEST), values.show(new, LONGEST))
end
