-- A set of ids or tokens that is small enough to keep for a whole session. Ids that count up, alone or
-- behind a prefix, take one bit each. Any other takes a 64-bit digest.
local crypto = require("native.crypto")
local json = require("native.json")

---@class IdSet
---@field words table<integer, integer> a bit for each of 64 neighbouring ids
local IdSet = {}
IdSet.__index = IdSet

---@return IdSet
function IdSet.new()
  return setmetatable({ words = {} }, IdSet)
end

---@param group string
---@param id any
---@return integer word
---@return integer bit
local function place_of(group, id)
  local stem, count = "", type(id) == "number" and math.tointeger(id)
  if type(id) == "string" then
    local digits = id:sub(-15):match("[1-9]%d*$") or ""
    stem, count = '"' .. id:sub(1, #id - #digits), math.tointeger(tonumber(digits)) or 0
  elseif not count then
    stem, count = json.encode(id), 0
  end
  ---@cast count integer
  local digest = crypto.sha256(("s4s4i8"):pack(group, stem, count >> 6))
  return ("i8"):unpack(digest), 1 << (count & 63)
end

---@param group string ids of different groups are different
---@param id any
function IdSet:add(group, id)
  local word, bit = place_of(group, id)
  self.words[word] = (self.words[word] or 0) | bit
end

---@param group string
---@param id any
---@return boolean
function IdSet:has(group, id)
  if id == nil or not next(self.words) then
    return false
  end
  local word, bit = place_of(group, id)
  return (self.words[word] or 0) & bit ~= 0
end

return IdSet
