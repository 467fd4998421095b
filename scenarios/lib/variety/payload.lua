-- The part of a result that an application cannot do without. An SDK's types may leave the rest out, and
-- so they may whatever is empty.
local json = require("native.json")
local values = require("harness.lua.core.values")

local LEAVES =
  { "type", "text", "data", "blob", "uri", "uriTemplate", "name", "role", "structuredContent", "values" }
local BRANCHES = {
  "content",
  "contents",
  "resource",
  "messages",
  "completion",
  "tools",
  "prompts",
  "resources",
  "resourceTemplates",
  "arguments",
}

---@param value any
---@return boolean
local function is_empty(value)
  return value == nil or value == "" or value == json.null or type(value) == "table" and next(value) == nil
end

---@param result any
---@return any payload
local function payload_of(result)
  local kept = {}
  for i, item in ipairs(values.array(result)) do
    kept[i] = payload_of(item)
  end
  for name, member in pairs(values.object(result)) do
    if not is_empty(member) then
      kept[name] = values.has(BRANCHES, name) and payload_of(member)
        or values.has(LEAVES, name) and member
        or nil
    end
  end
  return kept
end

---@param sent any
---@param seen any what the application got
---@return string? difference nil if all that matters arrived
return function(sent, seen)
  local pointer, observed, expected = values.difference(payload_of(seen), payload_of(sent))
  return pointer
    and ("the application got %s %s for %s"):format(
      pointer,
      values.show(observed, 80),
      values.show(expected, 80)
    )
end
