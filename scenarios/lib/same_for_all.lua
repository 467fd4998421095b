-- Checks that what a server lists depends neither on the connection nor on the requests made before.
local event_loop = require("native.io")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local probes = require("scenarios.lib.probes")
local values = require("harness.lua.core.values")
local walks = require("scenarios.lib.walks")

local TRIALS = 3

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
  for _, entry in ipairs(walk.entries) do
    local key = values.get(entry, listings.BY_METHOD[method].key)
    if set[key] then
      -- These may tell of the moment, as a size or a time of change does.
      local lasting = values.merge(entry)
      lasting._meta, lasting.size, lasting.annotations = nil, nil, entry.inputSchema and entry.annotations
      set[key] = json.encode(lasting)
    end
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
    :value(not is_lasting, "the same set on both connections", "a difference in", odd)
end

---The work is to blame only if the list changes with it each time, and not in as long a time without it.
---@param t Context
---@param check Check
---@param look fun(): Snapshot
---@param work fun()
local function check_unaffected(t, check, look, work)
  local before, after, odd = look(), nil, nil
  for _ = 1, TRIALS do
    local began = event_loop.now()
    work()
    after = look()
    odd = odd_one(before, after)
    if not odd then
      return
    end
    t:pause(event_loop.now() - began)
    before = look()
    if odd_one(before, after) then
      return
    end
  end
  check
    :cite(after.call)
    :value(false, "a set that other requests do not change", "each time a change, such as", odd)
end

---@param t Context
---@param check Check
---@param method string
return function(t, check, method)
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
    probes.each(t, function() end, busy)
  end)
  check_alike(check, look, look_elsewhere)
end
