local listings = require("harness.lua.mcp.listings")
local replicas = require("scenarios.lib.replicas")
local snapshots = require("scenarios.lib.snapshots")
local url = require("harness.lua.core.url")

---@alias Look fun(client: Client): Snapshot

---@param t Context
---@return Look
local function declared(t)
  return function(client)
    local call =
      t:control(protocol.is_modern(t.revision) and client:request("server/discover") or client:initialize())
    local set = { protocolVersion = json.encode({ values.get(call.result, "protocolVersion") }) }
    for _, revision in ipairs(values.array(values.get(call.result, "supportedVersions"))) do
      set["the revision " .. values.show(revision)] = "declared"
    end
    for name, capability in pairs(values.object(values.get(call.result, "capabilities"))) do
      set["the capability " .. name] = json.encode(capability)
    end
    return { set = set, call = call }
  end
end

---@param t Context
---@param method string
---@return Look
local function listed(t, method)
  return function(client)
    if not protocol.is_modern(t.revision) then
      t:control(client:initialize())
    end
    local snapshot = snapshots.take(t, client, method)
    -- A replica may give its own address, as for an icon.
    local origin = assert(url.split(client.url)).origin:gsub("%p", "%%%0")
    for key, entry in pairs(snapshot.set) do
      snapshot.set[key] = entry == true or entry:gsub(origin, "")
    end
    return snapshot
  end
end

---@param t Context
---@param look Look
---@param replica integer
---@return Snapshot
local function look_at(t, look, replica)
  local client = t:client({ replica = replica, handshake = false })
  local snapshot = look(client)
  client:close()
  return snapshot
end

---An entry that changes from one look to the next says nothing of the replicas.
---@param earlier Snapshot[] of each of two replicas
---@param later Snapshot[] likewise
local function leave_out_changing(earlier, later)
  local one, other = earlier[1].set, earlier[2].set
  for key in pairs(values.merge(one, other)) do
    if one[key] ~= later[1].set[key] or other[key] ~= later[2].set[key] then
      one[key], other[key] = nil, nil
    end
  end
end

---@param t Context
---@param id string
---@param look Look
---@param replica integer
---@return Snapshot? first nil unless the two agree
---@return Snapshot? other
local function compare(t, id, look, replica)
  local first, other = look_at(t, look, 1), look_at(t, look, replica)
  if snapshots.odd_one(first, other) then
    leave_out_changing({ first, other }, { look_at(t, look, 1), look_at(t, look, replica) })
  end
  local odd = snapshots.odd_one(first, other)
  local one, two = replicas.name(t, 1), replicas.name(t, replica)
  local observed = odd
    and (
      not other.set[odd] and ("%s has %s, and %s has not"):format(one, values.clip(odd), two)
      or not first.set[odd] and ("%s has %s, and %s has not"):format(two, values.clip(odd), one)
      or ("%s and %s differ in %s"):format(one, two, values.clip(odd))
    )
  t:check(id, first.call, other.call):that(not odd, "the same from " .. first.call.sent.method, observed)
  return not odd and first or nil, other
end

---A replica may take another's cursor without complaint, and give the wrong page for it.
---@param t Context
---@param look Look
---@param alone Snapshot of a listing that every replica has in this order
local function walk_across(t, look, alone)
  local across = look(t:client())
  local is_same = values.same(across.keys, alone.keys)
  if not is_same and values.same(look_at(t, look, 1).keys, alone.keys) then
    t:check("replicas:cursor:carries-over", alone.call, across.call):that(
      false,
      ("%s, as from %s alone"):format(values.show(alone.keys), replicas.name(t, 1)),
      ("%s when each cursor goes to the next replica"):format(values.show(across.keys))
    )
  end
end

---@param t Context
---@param method string
---@param replica integer
local function compare_listing(t, method, replica)
  local is_modern, look = protocol.is_modern(t.revision), listed(t, method)
  local first, other =
    compare(t, is_modern and "replicas:listings:agree" or "replicas:offer:same", look, replica)
  if not (first and other and is_modern) then
    return
  end
  local is_same = values.same(first.keys, other.keys)
  if is_same and first.call.sent.params.cursor and replica == #t.job.urls then
    walk_across(t, look, first)
  end
  if method == "tools/list" then
    -- An order or a set that changes by itself is another requirement's.
    if
      is_same
      or values.same(first.keys, look_at(t, look, 1).keys)
        and values.same(other.keys, look_at(t, look, replica).keys)
    then
      t:check("replicas:listings:same-order", first.call, other.call):that(
        is_same,
        ("%s, as on %s"):format(values.show(first.keys), replicas.name(t, 1)),
        ("%s on %s"):format(values.show(other.keys), replicas.name(t, replica))
      )
    end
  end
end

return scenario {
  title = "Each replica is asked what it declares and lists",
  added = 3,
  since = "2024-11-05",
  transport = "http",
  needs = { "replicas" },
  circumstances = false,
  checks = {
    "replicas:cursor:carries-over",
    "replicas:listings:agree",
    "replicas:listings:same-order",
    "replicas:offer:same",
  },
  run = function(t)
    for replica = 2, #t.job.urls do
      compare(t, "replicas:offer:same", declared(t), replica)
      for _, listing in ipairs(listings.ALL) do
        local client = t:client({ replica = 1 })
        if t.capabilities[listing.capability] and client:request(listing.method).ok then
          compare_listing(t, listing.method, replica)
        end
        client:close()
      end
    end
  end,
}
