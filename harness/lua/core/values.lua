-- Looking at JSON values that came from a subject, and so may have any shape.
local host = require("native.host")
local json = require("native.json")
local native = require("native.values")

---@class Values
local values = {}

local LONGEST_SHOWN = 300

---Stands for what only a driver could report, when there is none. Every part of it is unknown too.
values.UNKNOWN = setmetatable({}, {
  __index = function(unknown, key)
    return (type(key) == "string" or key == 1) and unknown or nil
  end,
})

values.get, values.has, values.merge = native.get, native.has, native.merge
values.is_object, values.object, values.array = native.is_object, native.object, native.array

---As JSON Schema counts them, so 1.0 is one.
---@param value any
---@return boolean
function values.is_integer(value)
  if type(value) == "number" then
    return value % 1 == 0
  end
  return json.type(value) == "number"
    and (value.text:find("^%-?%d+$") ~= nil or (tonumber(value.text) or 0) >= 2 ^ 63)
end

---Where `value` first lacks something of `part`. Arrays must agree in length.
---@param value any
---@param part any
---@return string? pointer nil if it lacks nothing
---@return any observed
---@return any expected
function values.difference(value, part)
  if
    type(part) ~= "table"
    or type(value) ~= "table"
    or json.type(value) ~= json.type(part)
    or #value ~= #part
  then
    return value ~= part and "" or nil, value, part
  end
  for _, key in ipairs(values.keys(part)) do
    local pointer, observed, expected = values.difference(value[key], part[key])
    if pointer then
      local token = math.type(key) and key - 1 or tostring(key):gsub("~", "~0"):gsub("/", "~1")
      return "/" .. token .. pointer, observed, expected
    end
  end
end

---Whether `value` holds everything in `part`.
---@param value any
---@param part any
---@return boolean
function values.covers(value, part)
  return not values.difference(value, part)
end

---@param a any
---@param b any
---@return boolean
function values.same(a, b)
  return a == b or (type(a) == "table" and values.covers(a, b) and values.covers(b, a))
end

---@generic T
---@param list T[]
---@param keep fun(item: T): any
---@return T[]
function values.filter(list, keep)
  local kept = json.array()
  for _, item in ipairs(list) do
    if keep(item) then
      kept[#kept + 1] = item
    end
  end
  return kept
end

---@generic T
---@param ... T[]|false|nil
---@return T[] all a new list of their items
function values.join(...)
  local all = json.array()
  for i = 1, select("#", ...) do
    local list = select(i, ...) or {}
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

---@param object table<string, any>
---@return string[] keys sorted
function values.keys(object)
  local keys = json.array()
  for key in pairs(object) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---For work on a part of a listing, which is listed once and used often.
---@generic F: function
---@param work F takes one table that does not change, and returns one value
---@return F
function values.once_for_each(work)
  local known = setmetatable({}, { __mode = "k" })
  return function(argument)
    known[argument] = known[argument] or work(argument)
    return known[argument]
  end
end

---For work that several rules need on one message: it is done again only for another argument.
---@generic F: function
---@param work F takes one argument, and returns up to three values
---@return F
function values.once_in_a_row(work)
  local latest, first, second, third = work, nil, nil, nil
  return function(argument)
    if argument ~= latest then
      first, second, third = work(argument)
      latest = argument
    end
    return first, second, third
  end
end

---@param text string
---@param longest? integer
---@return string line printable, and cut if it is long
function values.clip(text, longest)
  longest = longest or LONGEST_SHOWN
  if #text <= longest then
    return host.printable(text)
  end
  local cut = text:find("[^\x80-\xBF]", longest) or longest
  return ("%s... (%d bytes)"):format(host.printable(text:sub(1, math.min(cut, longest + 4) - 1)), #text)
end

---@param value any
---@param longest? integer
---@return string text for a report
function values.show(value, longest)
  if value == nil then
    return "absent"
  end
  local encoded, text = pcall(json.encode, value)
  return values.clip(encoded and text or tostring(value), longest)
end

---Spreads names over some places, in the same way in every run.
---@param name string
---@param count integer
---@return integer place from 1 to the count
function values.place_for(name, count)
  local sum = 0
  for _, byte in ipairs({ name:byte(1, -1) }) do
    sum = sum + byte
  end
  return sum % count + 1
end

return values
