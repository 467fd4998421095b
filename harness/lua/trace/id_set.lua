-- A set of ids or tokens that is small enough to keep for a whole session. Ids that count up, alone or
-- behind a prefix, take one bit each. Any other takes a 64-bit digest.
local crypto = require("native.crypto")
local json = require("native.json")

---@class IdSet
---@field words table<integer, integer> a bit for each of 64 neighbouring ids, by a digest of those
---@field numbers table<string, table<integer, integer>> the same for integers, by group and needing no digest
local IdSet = {}
IdSet.__index = IdSet

---@return IdSet
function IdSet.new()
  return setmetatable({ words = {}, numbers = {} }, IdSet)
end

---@param self IdSet
---@param group string
---@param id any
---@return table<integer, integer> words
---@return integer word
---@return integer bit
local function place_of(self, group, id)
  local stem
  local count = type(id) == "number" and math.tointeger(id)
  if count then
    self.numbers[group] = self.numbers[group] or {}
    return self.numbers[group], count >> 6, 1 << (count & 63)
  elseif type(id) == "string" then
    local digits = id:sub(-15):match("[1-9]%d*$") or ""
    stem, count = '"' .. id:sub(1, #id - #digits), math.tointeger(tonumber(digits)) or 0
  else
    stem, count = json.encode(id), 0
  end
  local digest = crypto.sha256(("s4s4i8"):pack(group, stem, count >> 6))
  return self.words, ("i8"):unpack(digest), 1 << (count & 63)
end

---@param group string ids of different groups are different
---@param id any
function IdSet:add(group, id)
  local words, word, bit = place_of(self, group, id)
  words[word] = (words[word] or 0) | bit
end

---@param group string
---@param id any
---@return boolean
function IdSet:has(group, id)
  if id == nil or not (self.numbers[group] or next(self.words)) then
    return false
  end
  local words, word, bit = place_of(self, group, id)
  return (words[word] or 0) & bit ~= 0
end

return IdSet
