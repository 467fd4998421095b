-- What a server lists at one moment, in a form that can be compared.
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local values = require("harness.lua.core.values")
local walks = require("scenarios.lib.walks")

local snapshots = {}

---@alias Snapshot { set: table<any, string|true>, keys?: any[], call: Call }

---@param t Context
---@param client Client
---@param method string
---@return Snapshot
function snapshots.take(t, client, method)
  local walk, set = walks.follow(client, method), {}
  t:control(walk.last)
  for _, key in ipairs(walk.keys) do
    set[tostring(key)] = true
  end
  for _, entry in ipairs(walk.entries) do
    local key = values.get(entry, listings.BY_METHOD[method].key)
    if set[key] then
      -- These may tell of the moment, as a size or a time of change does.
      local lasting = values.merge(entry)
      lasting._meta, lasting.size, lasting.annotations = nil, nil, entry.inputSchema and entry.annotations
      set[key] = json.encode(lasting)
    end
  end
  return { set = set, keys = walk.keys, call = walk.last }
end

---@param a Snapshot
---@param b Snapshot
---@return string? key one that only one of them has
function snapshots.odd_one(a, b)
  for _, key in ipairs(values.keys(values.merge(a.set, b.set))) do
    if a.set[key] ~= b.set[key] then
      return key
    end
  end
end

return snapshots
