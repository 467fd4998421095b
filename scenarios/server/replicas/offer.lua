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
      set["the revision " .. values.show(revision)] = true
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
    local _ = protocol.is_modern(t.revision) or t:control(client:initialize())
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

---@param t Context
---@param id string
---@param look Look
---@param replica integer
---@return Snapshot? first nil unless the two agree
---@return Snapshot? other
local function compare(t, id, look, replica)
  local first, other = look_at(t, look, 1), look_at(t, look, replica)
  local odd = snapshots.odd_one(first, other)
  if
    odd
    and (
      first.set[odd] ~= look_at(t, look, 1).set[odd] or other.set[odd] ~= look_at(t, look, replica).set[odd]
    )
  then
    return t:note(("%s changes by itself, so the replicas were not compared"):format(first.call.sent.method))
  end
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

---@param t Context
---@param method string
---@param replica integer
local function compare_listing(t, method, replica)
  local is_modern, look = protocol.is_modern(t.revision), listed(t, method)
  local first, other =
    compare(t, is_modern and "replicas:listings:agree" or "replicas:offer:same", look, replica)
  if first and other and is_modern and method == "tools/list" then
    local is_same = values.same(first.keys, other.keys)
    -- An order that changes by itself is another requirement's.
    if is_same or values.same(first.keys, look_at(t, look, 1).keys) then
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
  checks = { "replicas:listings:agree", "replicas:listings:same-order", "replicas:offer:same" },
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
