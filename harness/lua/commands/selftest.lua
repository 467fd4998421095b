-- The "selftest" job: lists the runs that selftest has to make.
local RuleIndex = require("harness.lua.rules.index")
local as_host = require("peers.reference.host_tests")
local catalogue = require("harness.lua.rules.catalogue")
local declaration = require("harness.lua.rules.declaration")
local gated = require("peers.reference.gated_tests")
local json = require("native.json")
local mutations = require("peers.reference.mutations")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local UPSTREAMS = { http = "{upstream}", stdio = "{upstream_command}" }

---The plain peers play every revision. A mutation plays the newest of each era that it can concern.
---@param mutation Mutation
---@param requirement? Requirement
---@return string[]
local function revisions_of(mutation, requirement)
  if mutation.revision or not mutation.apply or mutation.profiles then
    return json.array({ mutation.revision })
  end
  local bound = requirement and requirement.revisions or protocol.REVISIONS
  local era
  return values.filter(bound, function(revision)
    local newer = era
    era = protocol.revision(revision).era
    return era ~= newer
  end)
end

---@param mutation Mutation
---@param place integer in its file
---@param tests table[]
local function add_tests(mutation, place, tests)
  local requirement = RuleIndex.of(catalogue.built_in()).by_id[mutation.requirement]
  declaration.demand(
    requirement or not mutation.requirement,
    "%s: no requirement is named %s",
    mutation.file,
    mutation.requirement
  )
  local kind = mutation.apply and ("%s %s: "):format(mutation.requirement or "legal", mutation.role) or ""
  local transports = mutation.transport and { mutation.transport } or values.get(requirement, "transports")
  -- Each transport is tried by itself, so that a catch on one cannot hide a miss on the other.
  transports = transports or declaration.transports({})
  for i, transport in ipairs(transports) do
    tests[#tests + 1] = {
      name = ("%s%s (%s)"):format(kind, mutation.name, transport),
      file = mutation.file,
      mutation = mutation.apply and mutation.file .. "#" .. place or "",
      role = mutation.role,
      requirement = mutation.requirement,
      scenarios = type(mutation.scenario) == "table" and mutation.scenario
        or json.array({ mutation.scenario }),
      revisions = revisions_of(mutation, requirement),
      transports = { transport },
      is_control = not mutation.apply or mutation.profiles ~= nil,
      profiles = mutation.profiles or json.array({ not mutation.breaks_policy and "all" or nil }),
      is_repetition = mutation.apply and transports[2] and (i + place) % 2 == 0 or nil,
      stalls = mutation.stalls,
      breaks_policy = mutation.breaks_policy,
      calls = mutation.calls,
      protected = mutation.protected,
      replicas = mutation.replicas,
      upstream = mutation.role == "gateway" and UPSTREAMS[mutation.upstream or "http"] or nil,
      settings = mutation.settings,
      partners = mutation.partners,
    }
  end
end

---@param job Job
---@return table
return function(job)
  local tests, places = json.array(), {}
  for _, role in ipairs(declaration.roles({})) do
    add_tests({ name = "reference " .. role, role = role, file = "reference" }, 1, tests)
  end
  local protected = { name = "protected reference server", role = "server", file = "reference" }
  add_tests(
    values.merge(protected, { protected = true, transport = "http", scenario = "server/auth" }),
    1,
    tests
  )
  local gateway = { name = "reference gateway", role = "gateway", file = "gateway/reference" }
  -- That is how long peers/reference/gateway.lua waits.
  gateway.transport, gateway.settings = "http", { gateway_timeout_ms = 3000 }
  add_tests(gateway, 1, tests)
  for _, mutation in ipairs(mutations.load()) do
    places[mutation.file] = (places[mutation.file] or 0) + 1
    add_tests(mutation, places[mutation.file], tests)
  end
  return { tests = job.host and as_host(tests) or job.sample and gated(tests) or tests }
end
