-- Writes JSON values as Lua source. Whatever a string holds, it stays a string.
local host = require("native.host")
local json = require("native.json")
local values = require("harness.lua.core.values")

local WIDTH = 96
local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or repeat "
  .. "return then true until while "

local literal = {}

local CODE = {}

---@param source string
---@return table value that is written as this source
function literal.code(source)
  return setmetatable({ source = source }, CODE)
end

---@param text string
---@return string
local function quoted(text)
  local special = utf8.len(text) and '[%c"\\]' or '[%c"\\\x80-\xFF]'
  local escapes = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }
  local escaped = text:gsub(special, function(byte)
    return escapes[byte] or ("\\x%02X"):format(byte:byte())
  end)
  -- Some characters cannot be seen, or turn the line around.
  escaped = escaped:gsub("[\xC2-\xF4][\x80-\xBF]*", function(character)
    return host.printable(character) ~= character and ("\\u{%X}"):format(utf8.codepoint(character)) or nil
  end)
  return '"' .. escaped .. '"'
end

---@param key string
---@return string
local function key_of(key)
  local is_name = key:find("^[%a_][%w_]*$") and not KEYWORDS:find(" " .. key .. " ", 1, true)
  return is_name and key or "[" .. quoted(key) .. "]"
end

---@param value any
---@param indent? string of the line that it starts on
---@return string
function literal.of(value, indent)
  local kind = json.type(value)
  indent = indent or "    "
  if getmetatable(value) == CODE then
    return value.source
  elseif kind == "string" then
    return quoted(value)
  elseif kind == "null" then
    return "json.null"
  elseif type(value) ~= "table" then
    return value == nil and "nil" or json.encode(value)
  elseif kind == "number" then
    return ("json.number(%s)"):format(quoted(value.text))
  elseif not next(value) then
    return kind == "array" and "json.array()" or "{}"
  end
  local parts = {}
  for i, key in ipairs(values.keys(value)) do
    parts[i] = (kind == "object" and key_of(key) .. " = " or "") .. literal.of(value[key], indent .. "  ")
  end
  local line = "{ " .. table.concat(parts, ", ") .. " }"
  if #indent + #line <= WIDTH and not line:find("\n", 1, true) then
    return line
  end
  return ("{\n%s  %s,\n%s}"):format(indent, table.concat(parts, ",\n  " .. indent), indent)
end

---A call's arguments, without the nils at the end.
---@param ... any
---@return string
function literal.arguments(...)
  local given, parts = table.pack(...), {}
  while given.n > 0 and given[given.n] == nil do
    given.n = given.n - 1
  end
  for i = 1, given.n do
    parts[i] = literal.of(given[i])
  end
  return table.concat(parts, ", ")
end

return literal
