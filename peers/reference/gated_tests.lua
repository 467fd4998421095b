-- Turns selftest's runs of the seeded faults into runs of each fault under each circumstance, in an order that is
-- mixed and always the same, so that any first part of them is a fair sample.
local gates = require("peers.reference.gates")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@param text string
---@return integer hash FNV-1a, with its high bits mixed down
local function hash(text)
  local sum = 0xcbf29ce484222325
  for _, byte in ipairs({ text:byte(1, -1) }) do
    sum = (sum ~ byte) * 0x100000001b3
  end
  return (sum ~ sum >> 32) * 0x100000001b3
end

---@param test table
---@param name string
---@param gate Gate
---@return table? gated nil if the fault has no revision or transport that the circumstance can come about in
local function behind(test, name, gate)
  local revisions = values.filter(test.revisions, function(revision)
    local is_modern = protocol.is_modern(revision)
    -- A legacy server on stdio has no subscription but its session.
    local lacks_streams = name == "subscribed" and not is_modern and test.transports[1] == "stdio"
    return not lacks_streams and (not gate.era or gate.era == protocol.revision(revision).era)
  end)
  local fits = revisions[1]
    and not gate.is_control
    and not (test.replicas or test.partners)
    and test.transports[1] == (gate.transport or test.transports[1])
  return fits
      and values.merge(test, {
        name = ("%s, only %s"):format(test.name, name),
        mutation = ("%s under:%s"):format(test.mutation, name),
        control = ("%s under:%s"):format(test.mutation, gate.control or "always"),
        revisions = revisions,
      })
    or nil
end

---@param tests table[] as harness/lua/commands/selftest.lua lists them
---@return table[]
return function(tests)
  local gated, ranks = json.array(), {}
  for _, test in ipairs(tests) do
    local of_role = test.role ~= "gateway" and gates.of(test.role)
    for name, gate in
      pairs(of_role and test.requirement and not of_role.OPENING[test.file] and of_role.BY_NAME or {})
    do
      local one = behind(test, name, gate)
      gated[#gated + 1], ranks[one or false] = one, one and hash(one.name .. one.file)
    end
  end
  table.sort(gated, function(a, b)
    return ranks[a] < ranks[b]
  end)
  return gated
end
