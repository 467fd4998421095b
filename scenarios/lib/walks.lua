-- Following a server's listing from its first page to its last.
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local values = require("harness.lua.core.values")

local walks = {}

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
  return (select(2, page.client:entries_of(page, listings.BY_METHOD[page.sent.method].member)))
end

---@param client Client
---@param method string
---@return Walk
function walks.follow(client, method)
  return client:walk(method, listings.BY_METHOD[method].member)
end

---Ends the scenario unless the listing has a fixture, on a server that is a fixture server.
---@param t Context
---@param client Client
---@param method string
---@param key string a resource's URI, or a template
---@param other_spelling? string
function walks.fixture(t, client, method, key, other_spelling)
  local keys = t:is_fixture_server()
      and t:has_fixture("test_simple_text")
      and walks.follow(client, method).keys
    or {}
  if not (values.has(keys, key) or values.has(keys, other_spelling or key)) then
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
