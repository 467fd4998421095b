-- Following a server's listing from its first page to its last.
local hub = require("native.io")
local listings = require("peers.listings")
local values = require("harness.runtime.values")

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

---@alias Snapshot { set: table<any, true>, call: Call }

---@param t Context
---@param client Client
---@param method string
---@return Snapshot
local function snapshot(t, client, method)
  local walk, set = walks.follow(client, method), {}
  t:control(walk.last)
  for _, key in ipairs(walk.keys) do
    set[tostring(key)] = true
  end
  return { set = set, call = walk.last }
end

---@param a Snapshot
---@param b Snapshot
---@return string? key one that only one of them has
local function odd_one(a, b)
  for _, key in ipairs(values.keys(values.merge(a.set, b.set))) do
    if a.set[key] ~= b.set[key] then
      return key
    end
  end
end

---A list that changes over time changes for both, so they are asked in turn.
---@param check Check
---@param one fun(): Snapshot
---@param other fun(): Snapshot
local function check_alike(check, one, other)
  local first, second = one(), other()
  local odd = odd_one(first, second)
  local is_lasting = odd and not odd_one(first, one()) and not odd_one(second, other())
  check
    :cite(first.call, second.call)
    :value(not is_lasting, "the same set on both connections", "only one has", odd)
end

local TRIALS = 3

---The work is to blame only if the list changes with it each time, and not in as long a time without it.
---@param t Context
---@param check Check
---@param look fun(): Snapshot
---@param work fun()
local function check_unaffected(t, check, look, work)
  local before, after, odd = look(), nil, nil
  for _ = 1, TRIALS do
    local began = hub.now()
    work()
    after = look()
    odd = odd_one(before, after)
    if not odd then
      return
    end
    t:pause(hub.now() - began)
    before = look()
    if odd_one(before, after) then
      return
    end
  end
  check
    :cite(after.call)
    :value(false, "a set that other requests do not change", "each time a change, such as", odd)
end

---Checks that what a server lists depends neither on the connection nor on the requests made before.
---@param t Context
---@param check Check
---@param method string
---@param work fun(client: Client) makes other requests
function walks.check_same_for_all(t, check, method, work)
  local busy, idle = t:client(), t:client()
  local function look()
    return snapshot(t, busy, method)
  end
  local function look_elsewhere()
    return snapshot(t, idle, method)
  end
  look()
  look_elsewhere()
  check_unaffected(t, check, look, function()
    work(busy)
  end)
  check_alike(check, look, look_elsewhere)
end

return walks
