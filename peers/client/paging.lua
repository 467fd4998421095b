-- The scripted client's methods that follow a listing from its first page to its last.
local event_loop = require("native.io")
local exclusions = require("peers.client.exclusions")
local listings = require("harness.lua.mcp.listings")
local values = require("harness.lua.core.values")

-- A listing whose cursors are always new is given up on after so many pages, or so many timeouts.
local MOST_PAGES, MOST_TIMEOUTS = 2000, 2

---@class Walk
---@field pages Call[]
---@field last Call
---@field entries any[] without those that --exclude names
---@field keys any[] the name or URI of each entry, excluded or not
---@field is_whole? boolean it came to a page without a cursor
---@field is_circular? boolean it came to an earlier page again

---@class Client
local Client = {}

---@param page Call
---@param member string
---@return any[] entries those that a scenario may use
---@return any[] keys of all the entries
function Client:entries_of(page, member)
  local listing, entries, keys = listings.BY_METHOD[page.sent.method], {}, {}
  for _, entry in ipairs(values.array(values.get(page.result, member))) do
    local key = values.get(entry, listing and listing.key or "taskId")
    keys[#keys + 1] = key
    if not (listing and listing.capability ~= "tools" and exclusions.covers(self.excluded, key)) then
      entries[#entries + 1] = entry
    end
  end
  return entries, keys
end

---A listing that has begun and is not read to its end leaves the scenario not judged in full.
---@param method string
---@param member string
---@return Walk
function Client:walk(method, member)
  local walk, keys_before, cursor = { pages = {}, entries = {}, keys = {} }, {}, nil
  local deadline = event_loop.now() + MOST_TIMEOUTS * self.timeout_ms + (self.startup_ms or 0)
  repeat
    local page = self:request(method, { cursor = cursor })
    local entries, keys = self:entries_of(page, member)
    cursor = values.get(page.result, "nextCursor")
    cursor = type(cursor) == "string" and cursor or nil
    walk.last, walk.is_whole = page, page.ok and not cursor
    walk.is_circular = cursor and values.same(keys_before[cursor], keys)
    table.insert(walk.pages, page)
    if not walk.is_circular then
      table.move(keys, 1, #keys, #walk.keys + 1, walk.keys)
      table.move(entries, 1, #entries, #walk.entries + 1, walk.entries)
    end
    keys_before[cursor or false] = keys
  until not cursor or walk.is_circular or #walk.pages == MOST_PAGES or event_loop.now() > deadline
  if not walk.is_whole and walk.pages[1].ok then
    local why = walk.is_circular and "repeats an earlier one"
      or cursor and "still has a cursor"
      or "met with " .. walk.last:describe()
    self.missed = ("the end of %s was never reached: page %d %s"):format(method, #walk.pages, why)
  end
  local entries = walk.entries
  for i = 1, self.is_reversed and #entries // 2 or 0 do
    entries[i], entries[#entries + 1 - i] = entries[#entries + 1 - i], entries[i]
  end
  return walk
end

---Follows a listing through its pages, as far as they succeed.
---@param method string
---@param member string
---@return any[]
function Client:list(method, member)
  return self:walk(method, member).entries
end

return Client
