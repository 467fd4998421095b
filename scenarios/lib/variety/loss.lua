-- Finds a member that was sent to a client, and that its application did not get as it was.
local json = require("native.json")
local samples = require("harness.lua.mcp.variations.samples")
local values = require("harness.lua.core.values")

-- These are for the client itself, or it may refuse them.
local ANYWHERE = { samples.UNKNOWN_MEMBER, "icons", "execution" }
local AT_THE_TOP = { "_meta", "resultType", "ttlMs", "cacheScope", "nextCursor", "progressToken" }
-- A client may parse it, and its driver then writes it anew.
local RESPELLED = "lastModified"

---A language's types may not tell these from absence.
---@param value any
---@return boolean
local function is_blank(value)
  if json.type(value) == "object" then
    return not values.filter(values.keys(value), function(name)
      return not (values.has(ANYWHERE, name) or is_blank(value[name]))
    end)[1]
  end
  return not value or value == "" or value == 0 or value == json.null or values.same(value, json.array())
end

---@param value any
---@return any value with a number's spelling taken away
local function plainly(value)
  return json.type(value) == "number" and tonumber(json.encode(value)) or value
end

---@param sent any
---@param seen any
---@param pointer string
---@return string? words
local function loss_at(sent, seen, pointer)
  local kind = json.type(sent)
  if kind == json.type(seen) and (kind == "object" or kind == "array" and #sent == #seen) then
    for _, key in ipairs(values.keys(sent)) do
      local is_excused = values.has(ANYWHERE, key)
        or pointer == "" and values.has(AT_THE_TOP, key)
        or key == RESPELLED and seen[key] ~= nil
      local token = math.type(key) and key - 1 or key
      local words = not is_excused and loss_at(sent[key], seen[key], pointer .. "/" .. token)
      if words then
        return words
      end
    end
  elseif not (values.same(plainly(sent), plainly(seen)) or is_blank(sent) and is_blank(seen)) then
    return ("%s %s for %s"):format(pointer, values.show(seen, 80), values.show(sent, 80))
  end
end

---@param check Check
---@param what string the message, in words
---@param sent any
---@param seen any what the application got
return function(check, what, sent, seen)
  local words = loss_at(sent, values.object(seen), "")
  check:that(not words, ("the application gets %s as it was sent"):format(what), words and "it got " .. words)
end
