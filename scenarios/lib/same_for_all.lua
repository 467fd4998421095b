-- Checks that what a server lists depends neither on the connection nor on the requests made before.
local event_loop = require("native.io")
local probes = require("scenarios.lib.probes")
local snapshots = require("scenarios.lib.snapshots")

local TRIALS = 3

local odd_one = snapshots.odd_one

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
    return snapshots.take(t, busy, method)
  end
  local function look_elsewhere()
    return snapshots.take(t, idle, method)
  end
  look()
  look_elsewhere()
  check_unaffected(t, check, look, function()
    probes.each(t, function() end, busy)
  end)
  check_alike(check, look, look_elsewhere)
end
