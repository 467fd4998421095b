-- Following a server's listing from its first page to its last.
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local values = require("harness.lua.core.values")

local walks = {}

local MOST_PAGES = 100

---@class Walk
---@field pages Call[]
---@field last Call
---@field entries any[]
---@field keys any[] the name or URI of each entry
---@field is_whole? boolean it came to a page without a cursor
---@field is_circular? boolean it came to an earlier page again

---@param t Context
---@return Listing[] listings those that the server declares, of which there is at least one
function walks.offered(t)
  local offered = values.filter(listings.ALL, function(listing)
    return t.capabilities[listing.capability]
  end)
  if not offered[1] then
    t:not_applicable("the server declares no tools, prompts or resources")
  end
  return offered
end

---@param page Call
---@return any[] keys the name or URI of each entry
function walks.keys_of(page)
  local listing, keys = listings.BY_METHOD[page.sent.method], {}
  for _, entry in ipairs(values.array(values.get(page.result, listing.member))) do
    keys[#keys + 1] = values.get(entry, listing.key)
  end
  return keys
end

---@param list any[]
---@param more any[]
local function extend(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

---@param client Client
---@param method string
---@return Walk
function walks.follow(client, method)
  local walk, keys_before, cursor = { pages = {}, entries = {}, keys = {} }, {}, nil
  repeat
    local page = client:request(method, { cursor = cursor })
    local keys = walks.keys_of(page)
    cursor = values.get(page.result, "nextCursor")
    cursor = type(cursor) == "string" and cursor or nil
    walk.last, walk.is_whole = page, page.ok and not cursor
    walk.is_circular = cursor and values.same(keys_before[cursor], keys)
    table.insert(walk.pages, page)
    if not walk.is_circular then
      extend(walk.keys, keys)
      extend(walk.entries, values.array(values.get(page.result, listings.BY_METHOD[method].member)))
    end
    keys_before[cursor or false] = keys
  until not cursor or walk.is_circular or #walk.pages == MOST_PAGES
  return walk
end

---Ends the scenario unless the listing has a fixture, on a server that is a fixture server.
---@param t Context
---@param client Client
---@param method string
---@param key string a resource's URI, or a template
function walks.fixture(t, client, method, key)
  if not (t:has_fixture("test_simple_text") and values.has(walks.follow(client, method).keys, key)) then
    t:skip(("needs a fixture server that has %s"):format(key))
  end
end

---Follows a listing, and checks that each of its pages is served.
---@param check Check
---@param client Client
---@param method string
---@return Walk
function walks.check_served(check, client, method)
  local walk, member = walks.follow(client, method), listings.BY_METHOD[method].member
  for _, page in ipairs(walk.pages) do
    local entries = values.get(page.result, member)
    check:succeeded(page, method):value(json.type(entries) == "array", "a list", member, entries)
  end
  return walk
end

return walks
