-- Follows a client through the pages of one listing.
local IdSet = require("harness.lua.trace.id_set")
local values = require("harness.lua.core.values")

---@class Walks
---@field listing Listing
---@field given IdSet every cursor that the server has given
---@field unused? string the latest of those, until its page has come
---@field pages string[][] the keys on each page of the latest walk
---@field page_of table<string, integer> the first that has each key
---@field after table<string, integer> the page that gave each cursor
---@field is_whole boolean it has reached the last page, and no change was announced since
---@field is_circular? boolean the latest page has an earlier one's entries, and its cursor
---@field latest? Message the page that it took in last
---@field repeated? string a key of that page which an earlier page has too
local Walks = {}
Walks.__index = Walks

---@param listing Listing
---@return Walks
function Walks.new(listing)
  local self = setmetatable({ listing = listing, given = IdSet.new() }, Walks)
  self:restart()
  return self
end

function Walks:restart()
  self.pages, self.page_of, self.after, self.is_whole = {}, {}, {}, false
end

---@param response Message a result
function Walks:learn(response)
  local cursor, next_cursor = response.request.params.cursor, response.body.nextCursor
  if type(next_cursor) == "string" then
    self.given:add("", next_cursor)
    self.unused = next_cursor
  elseif cursor == self.unused then
    self.unused = nil
  end
  if type(cursor) ~= "string" then
    self:restart()
  elseif self.after[cursor] ~= #self.pages then
    return
  end
  local keys, number = {}, #self.pages + 1
  self.pages[number], self.latest, self.repeated = keys, response:outline(), nil
  for _, entry in ipairs(values.array(response.body[self.listing.member])) do
    local key = values.get(entry, self.listing.key)
    if type(key) == "string" then
      self.repeated = self.repeated or (self.page_of[key] or number) < number and key or nil
      keys[#keys + 1], self.page_of[key] = key, self.page_of[key] or number
    end
  end
  self.is_circular = keys[1] ~= nil and values.same(keys, self.pages[self.after[next_cursor]])
  if type(next_cursor) == "string" then
    self.after[next_cursor] = number
  else
    self.is_whole = response.body[self.listing.member] ~= nil
  end
end

---@return string[] keys in the order of the latest walk
function Walks:keys()
  local keys = {}
  for _, page in ipairs(self.pages) do
    table.move(page, 1, #page, #keys + 1, keys)
  end
  return keys
end

---@param key any
---@return boolean whether the whole listing was seen, and does not have it
function Walks:lacks(key)
  return self.is_whole and not self.page_of[key]
end

return Walks
