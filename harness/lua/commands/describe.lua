-- The "describe" job: the catalogue as data, for planning a run and for list and explain.
local catalogue = require("harness.lua.rules.catalogue")
local counterparts = require("harness.lua.commands.client.official.counterparts")
local declaration = require("harness.lua.rules.declaration")
local gateway_scope = require("harness.lua.commands.gateway.scope")
local json = require("native.json")
local known_sdks = require("harness.lua.commands.server.known_sdks")
local limits = require("harness.lua.core.limits")
local loader = require("harness.lua.scenario.loader")
local own_tests = require("harness.lua.scenario.own_tests")
local protocol = require("harness.lua.mcp.protocol")
local stand_ins = require("harness.lua.scenario.stand_ins")
local values = require("harness.lua.core.values")

---A scenario that names no revision is for 2026-07-28. A built-in one is kept up to date, and so is
---for the revisions after that too.
---@param file ScenarioFile
---@param pinned? integer
---@return Applicability
local function revisions_of(file, pinned)
  local declared = assert(file.declared)
  local widened = declared.widened
  if widened and catalogue.has_version(widened.added, pinned) then
    return { since = widened.since, through = declared.through }
  end
  return (declared.since or declared.through) and declared
    or { since = protocol.MODERN, through = not file.is_built_in and protocol.MODERN or nil }
end

---@param file ScenarioFile
---@param checks string[]
---@param case_name? string
---@param pinned? integer
---@return table
local function describe_case(file, checks, case_name, pinned)
  local declared = assert(file.declared)
  local case = case_name and declared.cases[case_name] or {}
  local needs = json.array(values.merge(declared.needs))
  table.move(case.needs or {}, 1, #(case.needs or {}), #needs + 1, needs)
  return {
    name = case_name and file.name .. "/" .. case_name or file.name,
    file = not file.is_built_in and file.path or nil,
    case = case_name,
    title = case.title or declared.title,
    roles = declaration.roles(declared),
    of_gateways = not declared.role or nil,
    revisions = declaration.revisions(revisions_of(file, pinned)),
    transports = declaration.transports({ transport = case.transport or declared.transport }),
    needs = needs,
    checks = checks,
    official = case.official or declared.official,
    added = case.added or declared.added or declaration.FIRST_RELEASE,
  }
end

---@param file ScenarioFile
---@return table
local function describe_broken(file)
  return {
    name = file.name,
    file = file.path,
    error = file.error,
    roles = declaration.roles({}),
    of_gateways = true,
    revisions = declaration.revisions({}),
    transports = declaration.transports({}),
  }
end

---@return table<string, table[]> defaults of the known SDKs, by the ID that they break
local function describe_sdk_defaults()
  local by_id = {}
  for _, sdk in ipairs(known_sdks) do
    for _, default in ipairs(sdk.defaults) do
      local cause = default.setting and "A default of %s. %s"
        or "This comes from %s, which has no setting for it. %s"
      for _, id in ipairs(default.ids) do
        by_id[id] = by_id[id] or json.array()
        table.insert(by_id[id], {
          sdk = sdk.id,
          cause = cause:format(sdk.name, default.does),
          setting = default.setting,
          transport = default.transport,
          observed = default.observed,
          sends = default.sends,
        })
      end
    end
  end
  return by_id
end

---@param requirement Requirement
---@param checked_by table<string, string[]>
---@param pinned? integer
---@return table
local function describe_requirement(requirement, checked_by, pinned)
  local described = values.merge(requirement, {
    passive = next(requirement.rules) ~= nil and not requirement.provoked,
    scenarios = json.array(checked_by[requirement.id]),
  })
  described.rules, described.methods, described.members, described.added = nil, nil, nil, nil
  described.by_default = catalogue.is_default(requirement, pinned) or nil
  described.parts, described.within, described.subject_only = nil, nil, nil
  return described
end

---Keeps what the pinned version of the catalogue had. The user's own files belong to every version.
---@param items table[] requirements or scenarios
---@param pinned? integer
---@return table[] kept
---@return integer latest the version of the newest among them
local function as_of(items, pinned)
  local kept, latest = json.array(), 1
  for _, item in ipairs(items) do
    local version = item.file and 1 or item.added
    if catalogue.has_version(version, pinned) then
      kept[#kept + 1], latest = item, math.max(latest, version)
    end
  end
  return kept, latest
end

---@param job Job|{ catalogue?: integer }
---@return table
return function(job)
  local declared, files = values.merge(catalogue.advised()), {}
  for i, name in ipairs(loader.built_in_names()) do
    files[i] = loader.load_built_in(name)
  end
  for _, file in ipairs(own_tests.declare(job, declared)) do
    files[#files + 1] = file
  end
  for _, path in ipairs(job.files) do
    files[#files + 1] = loader.load_user_file(path, declared)
  end
  table.sort(declared, function(a, b)
    return a.id < b.id
  end)
  local pinned = job.catalogue
  local requirements, requirements_version = as_of(declared, pinned)

  local scenarios, checked_by = json.array(), {}
  for _, file in ipairs(files) do
    if file.error then
      scenarios[#scenarios + 1] = describe_broken(file)
    elseif file.declared then
      local checks = loader.checks_of(file, requirements)
      for _, id in ipairs(checks) do
        checked_by[id] = checked_by[id] or {}
        table.insert(checked_by[id], file.name)
      end
      local case_names = values.keys(file.declared.cases or {})
      for i = 1, math.max(#case_names, 1) do
        scenarios[#scenarios + 1] = describe_case(file, checks, case_names[i], pinned)
        local alone = file.declared.alone
        scenarios[#scenarios].alone = alone == "always" or alone and stand_ins.make_changes(job) or nil
      end
    end
  end

  local described, profiles, settings = json.array(), {}, limits.DEFAULTS
  local sdk_defaults = describe_sdk_defaults()
  for i, requirement in ipairs(requirements) do
    described[i] = describe_requirement(requirement, checked_by, pinned)
    described[i].sdk_defaults = sdk_defaults[requirement.id]
    for _, profile in ipairs(requirement.chosen_by or { requirement.profile }) do
      profiles[profile] = true
    end
    settings = requirement.settings and values.merge(settings, requirement.settings) or settings
  end
  local kept, scenarios_version = as_of(scenarios, pinned)
  for _, scenario in ipairs(kept) do
    scenario.added = nil
  end
  gateway_scope.mark(described, kept)
  return {
    version = math.max(requirements_version, scenarios_version),
    official = counterparts(kept),
    revisions = protocol.REVISIONS,
    modern_revisions = protocol.MODERN_REVISIONS,
    profiles = values.keys(profiles),
    settings = settings,
    requirements = described,
    scenarios = kept,
  }
end
