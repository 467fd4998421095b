-- The ways to write one JSON value as text (RFC 8259).
local json = require("native.json")
local values = require("harness.lua.core.values")
local variations = require("harness.lua.mcp.variations")

local json_text = {}

---@class TextStyle
---@field is_reversed? boolean members come in the opposite of the usual order
---@field space? string goes around every token
---@field escaped? string a pattern for the characters that are written as \u escapes
---@field escapes_solidus? boolean

local NOT_ASCII, ANY = "[\xC2-\xF4][\x80-\xBF]*", utf8.charpattern

---The variations set `text`, a TextStyle.
---@param is_one_line boolean
---@return Variation[] variations of the kind "text"
function json_text.variations(is_one_line)
  return values.join(
    variations.at("text", { "text", "is_reversed" }, { ["JSON members in the opposite order"] = true }),
    variations.at("text", { "text", "escapes_solidus" }, { ["JSON with \\/ for /"] = true }),
    variations.at("text", { "text", "space" }, {
      ["JSON with spaces and tabs around its tokens"] = " \t",
      ["JSON over several lines"] = not is_one_line and "\r\n  " or nil,
    }),
    variations.at("text", { "text", "escaped" }, {
      ["JSON with \\u escapes for all but ASCII"] = NOT_ASCII,
      ["JSON with \\u escapes for every character"] = ANY,
    })
  )
end

---@param character string
---@return string
local function escape(character)
  local code = utf8.codepoint(character)
  if code < 0x10000 then
    return ("\\u%04X"):format(code)
  end
  return ("\\u%04x\\u%04x"):format(0xD800 + (code - 0x10000 >> 10), 0xDC00 + (code & 0x3FF))
end

---@param text string
---@param style TextStyle
---@return string
local function quote(text, style)
  if style.escaped == ANY then
    return '"' .. text:gsub(ANY, escape) .. '"'
  end
  local quoted = json.encode(text)
  quoted = style.escaped and quoted:gsub(style.escaped, escape) or quoted
  return style.escapes_solidus and quoted:gsub("/", "\\/") or quoted
end

---@param value any
---@param style? TextStyle
---@return string
function json_text.encode(value, style)
  if not style then
    return json.encode(value)
  end
  local kind, space, parts = json.type(value), style.space or "", {}
  if kind ~= "object" and kind ~= "array" then
    return space .. (kind == "string" and quote(value, style) or json.encode(value)) .. space
  end
  for i, key in ipairs(values.keys(value)) do
    local name = kind == "object" and json_text.encode(key, style) .. ":"
    table.insert(
      parts,
      name and style.is_reversed and 1 or i,
      (name or "") .. json_text.encode(value[key], style)
    )
  end
  return space .. (kind == "object" and "{%s}" or "[%s]"):format(table.concat(parts, ",")) .. space
end

return json_text
