-- The "trials" job: what selftest has to run.
local Rules = require("harness.runtime.rules")
local catalogue = require("harness.runtime.catalogue")
local declaration = require("harness.runtime.declaration")
local json = require("native.json")
local overlays = require("peers.reference.overlays")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

---The plain peers play every revision. An overlay plays the newest of each era that it can concern.
---@param overlay Overlay
---@param requirement? Requirement
---@return string[]
local function revisions_of(overlay, requirement)
  if overlay.revision or not overlay.apply then
    return json.array({ overlay.revision })
  end
  local bound = requirement and requirement.revisions or protocol.REVISIONS
  return { bound[1], protocol.is_modern(bound[1]) and bound[2] or nil }
end

---@param overlay Overlay
---@param place integer in its file
---@param trials table[]
local function add_trials(overlay, place, trials)
  local requirement = Rules.of(catalogue.built_in()).by_id[overlay.requirement]
  declaration.demand(
    requirement or not overlay.requirement,
    "%s: no requirement is named %s",
    overlay.file,
    overlay.requirement
  )
  local kind = overlay.apply and ("%s %s: "):format(overlay.requirement or "legal", overlay.role) or ""
  local transports = overlay.transport and { overlay.transport } or values.get(requirement, "transports")
  -- Each transport is tried by itself, so that a catch on one cannot hide a miss on the other.
  transports = transports or declaration.transports({})
  for i, transport in ipairs(transports) do
    trials[#trials + 1] = {
      name = ("%s%s (%s)"):format(kind, overlay.name, transport),
      file = overlay.file,
      overlay = overlay.apply and overlay.file .. "#" .. place or "",
      role = overlay.role,
      requirement = overlay.requirement,
      scenarios = type(overlay.scenario) == "table" and overlay.scenario or json.array({ overlay.scenario }),
      revisions = revisions_of(overlay, requirement),
      transports = { transport },
      profiles = json.array({ not overlay.breaks_policy and "all" or nil }),
      is_repetition = overlay.apply and transports[2] and (i + place) % 2 == 0 or nil,
      stalls = overlay.stalls,
      protected = overlay.protected,
    }
  end
end

---@return table
return function()
  local trials, places = json.array(), {}
  for _, role in ipairs(declaration.roles({})) do
    add_trials({ name = "reference " .. role, role = role, file = "reference" }, 1, trials)
  end
  local protected = { name = "protected reference server", role = "server", file = "reference" }
  add_trials(
    values.merge(protected, { protected = true, transport = "http", scenario = "server/auth" }),
    1,
    trials
  )
  for _, overlay in ipairs(overlays.load()) do
    places[overlay.file] = (places[overlay.file] or 0) + 1
    add_trials(overlay, places[overlay.file], trials)
  end
  return { trials = trials }
end
