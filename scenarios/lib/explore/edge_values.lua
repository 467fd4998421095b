-- Values for generated conversations: plain ones, and those at the edges of what JSON and a schema allow.
-- None is an address, a path or a wildcard.
local json = require("native.json")
local markers = require("scenarios.lib.checked.markers")
local values = require("harness.lua.core.values")

local edge_values = {}

local LONGEST = 70000

-- Each follows a marker.
local TAILS = {
  "",
  " gr\u{FC}\u{DF}e \u{4E16}\u{754C}",
  " \u{1F426}",
  ' "quoted" \\ back',
  "\nsecond line\r\n\ndata: x",
  " \u{85}\u{2028}\u{2029}\u{FEFF}",
  " e\u{301} \u{202E}\u{5D0}",
  " %41 100% {x} ",
  "\t\0\x7F",
}
TAILS[#TAILS + 1] = table.concat(TAILS)
local WHOLE_TEXTS = { "", " ", "0", "null", "true", "[1]", "=?base64?eA==?=" }
local NUMBERS = { 0, -1, 2, 0.5, 1.0, 255, 1e-7, 1 << 31, (1 << 53) - 1, 1 - (1 << 53) }

---@param choices Choices
---@return integer
function edge_values.marker(choices)
  return markers.nth(choices:below(markers.COUNT))
end

---@param choices Choices
---@return string text that begins with a marker
function edge_values.marked_text(choices)
  return edge_values.marker(choices)
    .. choices:deal(TAILS, function(tail)
      return (tail == "" or tail == TAILS[#TAILS]) and 4 or 1
    end, "tail")
end

---@param choices Choices
---@return string
function edge_values.text(choices)
  if not choices:chance(0.15) then
    return edge_values.marked_text(choices)
  end
  local place = choices:below(#WHOLE_TEXTS + 1) + 1
  return WHOLE_TEXTS[place]
    or ("\u{E9}"):rep(choices:pick({ 600, 5000, LONGEST // 2 }, 0.5) --[[@as integer]])
end

---@param choices Choices
---@param depth? integer
---@return any value of any type
function edge_values.any(choices, depth)
  local kind = choices:below((depth or 0) < 2 and 6 or 4, 0.3)
  if kind < 4 then
    return kind == 0 and edge_values.text(choices)
      or choices:pick(({ NUMBERS, { false, true }, { json.null } })[kind])
  end
  local made = kind == 4 and json.array() or {}
  for i = 1, choices:below(3) do
    local key = kind == 4 and i or choices:pick({ "a", "", "id", "\u{1F426}", "constructor" })
    ---@cast key -nil
    made[key] = edge_values.any(choices, (depth or 0) + 1)
  end
  return made
end

---@param choices Choices
---@param schema table
---@return any[]
local function texts_for(choices, schema)
  local text, bound = edge_values.text(choices), choices:pick({ "minLength", "maxLength" })
  local length = choices:chance(0.4) and math.tointeger(schema[bound])
  -- Its characters are longer in UTF-8 and in UTF-16 than JSON Schema counts them.
  return { length and length <= LONGEST // 4 and ("\u{1F426}"):rep(length) or text }
end

---@param choices Choices
---@param schema table
---@return any[]
local function numbers_for(choices, schema)
  local edges = {}
  for _, keyword in ipairs({ "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum" }) do
    local bound = schema[keyword]
    if type(bound) == "number" and math.abs(bound) < 1 << 53 then
      edges[#edges + 1] = bound + (({ exclusiveMinimum = 1, exclusiveMaximum = -1 })[keyword] or 0)
    end
  end
  local marker = edge_values.marker(choices)
  local number = choices:chance(0.5) and choices:pick(NUMBERS) or marker
  return { choices:chance(0.5) and choices:pick(edges) or number, edges[1] }
end

---@param choices Choices
---@return ArgumentChooser chooser of arguments that are made from a schema
function edge_values.chooser(choices)
  return {
    below = function(count)
      return choices:below(count)
    end,
    candidates = function(schema)
      local kind = type(schema.type) == "table" and choices:pick(schema.type) or schema.type
      if schema.enum then
        return { choices:pick(values.array(schema.enum)) }
      elseif kind == "string" and not schema.format then
        return texts_for(choices, schema)
      elseif kind == "integer" or kind == "number" then
        return numbers_for(choices, schema)
      end
      return { choices:pick(kind == "boolean" and { false, true } or { kind == "null" and json.null or nil }) }
    end,
  }
end

return edge_values
