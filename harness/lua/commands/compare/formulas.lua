-- Statements about a JSON value, into which schemas are translated. Equal statements are one table, so
-- what two schemas have in common cancels out without being understood.
local json = require("native.json")
local values = require("harness.lua.core.values")

---The types of JSON, with numbers in two so that no value has several.
---@alias Kind "string"|"integer"|"boolean"|"object"|"array"|"fraction"|"null"

---@class Formula
---@field id integer
---@field op string
---@field guard? table<Kind, true> it holds of any value that is of none of these kinds
---@field kinds? table<Kind, true> it holds of no value that is of none of these
---@field parts? Formula[] of "all"
---@field of? Formula what "not" denies, "ref" stands for, or a member or an item has to meet
---@field selector? Formula the names of the members that "members" is about
---@field value? any a bound, a name, a position from 1, a pattern, or the scalars of "enum"
---@field is_strict? boolean the bound of "above" is not enough
---@field has? table<any, true> the scalars of "enum"

---@class Formulas
---@field by_key table<string, Formula>
---@field count integer
---@field always Formula
---@field never Formula
local Formulas = {}
Formulas.__index = Formulas

---In the order in which they make the plainest examples.
---@type Kind[]
Formulas.KINDS = { "string", "integer", "boolean", "object", "array", "fraction", "null" }

local KINDS_OF = { number = { integer = true, fraction = true } }
for _, kind in ipairs(Formulas.KINDS) do
  KINDS_OF[kind] = { [kind] = true }
end

---@param value any
---@return Kind
function Formulas.kind_of(value)
  return type(value) == "number" and (value % 1 == 0 and "integer" or "fraction") or json.type(value) --[[@as Kind]]
end

---@return Formulas
function Formulas.new()
  local self = setmetatable({ by_key = {}, count = 0 }, Formulas)
  self.always = self:all({})
  self.never = self:no(self.always)
  return self
end

---@param key string? what tells it from others of its op; without one it equals no other
---@param fields table
---@return Formula
function Formulas:intern(key, fields)
  key = fields.op .. " " .. (key and ":" .. key or self.count)
  if not self.by_key[key] then
    self.count = self.count + 1
    fields.id, self.by_key[key] = self.count, fields
  end
  return self.by_key[key]
end

---@param formula Formula
---@return Formula
function Formulas:no(formula)
  return formula.op == "not" and formula.of or self:intern(tostring(formula.id), { op = "not", of = formula })
end

---@param formulas Formula[]
---@return Formula
function Formulas:all(formulas)
  local parts, seen, ids = {}, {}, {}
  for _, formula in ipairs(formulas) do
    for _, part in ipairs(formula.parts or { formula }) do
      parts[#parts + 1], seen[part] = not seen[part] and part or nil, true
    end
  end
  table.sort(parts, function(a, b)
    return a.id < b.id
  end)
  for i, part in ipairs(parts) do
    ids[i] = part.id
  end
  return #parts == 1 and parts[1] or self:intern(table.concat(ids, " "), { op = "all", parts = parts })
end

---@param formulas Formula[]
---@return Formula
function Formulas:any(formulas)
  local denied = {}
  for i, formula in ipairs(formulas) do
    denied[i] = self:no(formula)
  end
  return self:no(self:all(denied))
end

---@param condition Formula
---@param consequence Formula
---@return Formula
function Formulas:implies(condition, consequence)
  return self:any({ self:no(condition), consequence })
end

---@param name string a type of JSON Schema
---@return Formula
function Formulas:type(name)
  return self:intern(name, { op = "type", kinds = KINDS_OF[name] })
end

---@param scalars any[]
---@return Formula
function Formulas:enum(scalars)
  local kinds, has, texts = {}, {}, {}
  for i, scalar in ipairs(scalars) do
    kinds[Formulas.kind_of(scalar)], has[scalar], texts[i] = true, true, json.encode(scalar)
  end
  table.sort(texts)
  return self:intern(table.concat(texts, ","), { op = "enum", kinds = kinds, has = has, value = scalars })
end

---A statement about the values of one type, which holds of all others.
---@param type_name string
---@param op "above"|"multiple"|"size"|"pattern"|"format"|"has"|"member"|"members"|"item"|"items"|"unique"
---@param fields { value?: any, of?: Formula, selector?: Formula, is_strict?: boolean }
---@return Formula
function Formulas:about(type_name, op, fields)
  if fields.of == self.always then
    return self.always
  end
  local key = json.encode({
    type_name,
    fields.value or false,
    fields.is_strict or false,
    fields.of and fields.of.id or 0,
    fields.selector and fields.selector.id or 0,
  })
  local formula = fields --[[@as Formula]]
  formula.op, formula.guard = op, KINDS_OF[type_name]
  return self:intern(key, formula)
end

---The opposite of such a statement, for the values of that type only.
---@param type_name string
---@param formula Formula
---@return Formula
function Formulas:unless(type_name, formula)
  return self:no(self:all({ self:type(type_name), formula }))
end

---@param value any
---@param instead? fun(part: any): Formula? what to say of a part, if not that it is just that
---@return Formula
function Formulas:constant(value, instead)
  local said, type_name = instead and instead(value), assert(json.type(value))
  if said or type(value) ~= "table" then
    return said or self:enum({ value })
  end
  local keys, is_array = values.keys(value), type_name == "array"
  local parts = { self:type(type_name), self:no(self:about(type_name, "size", { value = #keys + 1 })) }
  for _, key in ipairs(keys) do
    local member = { value = key, of = self:constant(value[key], instead) }
    table.insert(parts, self:about(type_name, is_array and "size" or "has", { value = key }))
    table.insert(parts, self:about(type_name, is_array and "item" or "member", member))
  end
  return self:all(parts)
end

---@param list any[]
---@param instead? fun(part: any): Formula? as for `constant`
---@return Formula
function Formulas:one_of(list, instead)
  local scalars, choices = {}, {}
  for _, value in ipairs(list) do
    if type(value) == "table" or instead and instead(value) then
      choices[#choices + 1] = self:constant(value, instead)
    else
      scalars[#scalars + 1] = value
    end
  end
  choices[#choices + 1] = scalars[1] ~= nil and self:enum(scalars) or nil
  return self:any(choices)
end

---What cannot be reasoned about.
---@param key? string the same only where the meaning is
---@param type_name? string
---@return Formula
function Formulas:opaque(key, type_name)
  return self:intern(key, { op = "opaque", guard = KINDS_OF[type_name] })
end

return Formulas
