-- Detects what a driver of the official suite speaks, by a control run at each revision.
local behaviours = require("harness.lua.commands.client.official.behaviours")
local catalogue = require("harness.lua.rules.catalogue")
local declaration = require("harness.lua.rules.declaration")
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local loader = require("harness.lua.scenario.loader")
local observe = require("harness.lua.commands.client.official.observe")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---Such a driver disclaims nothing, so what it cannot be made to do is merely not exercised.
---@param is_dual boolean
---@return string[]
local function all_features(is_dual)
  local declarations = values.merge(catalogue.built_in())
  for _, name in ipairs(loader.built_in_names()) do
    local declared = name:find("^client/") and loader.load_built_in(name).declared or {}
    table.insert(declarations, declared)
    for _, case in pairs(declared.cases or {}) do
      table.insert(declarations, case)
    end
  end
  local features = declaration.needs(declarations)
  features["dual-era"] = is_dual or nil
  return values.keys(features)
end

---@param t Context
---@return Subject
---@return table kept what saves the scenarios the same control runs
return function(t)
  local revisions, unsurveyed, learned, first, troubled = json.array(), json.array(), {}, nil, nil
  for _, revision in ipairs(protocol.REVISIONS) do
    -- The newest two that it speaks show whether it is of both eras, whichever are to be played.
    if revisions[2] and t.job.revisions and not values.has(t.job.revisions, revision) then
      table.insert(unsurveyed, revision)
    else
      local found = observe.of(t.job, behaviours.PLAIN, revision, learned)
      troubled = troubled or found.trouble and found
      if not found.trouble and found.is_legacy ~= protocol.is_modern(revision) then
        table.insert(revisions, revision)
        first = first or found
      end
    end
  end
  if not first then
    t.recorder.output = values.get(troubled, "output") or ""
    errors.raise({
      message = values.get(troubled, "trouble") or "the driver speaks no revision that it is told to",
    })
  end
  ---@cast first Observed
  local is_dual = first.probes and revisions[2] ~= nil
  local features, claimed = {}, all_features(is_dual)
  for _, revision in ipairs(revisions) do
    features[revision] = claimed
  end
  local name, version = values.get(first.info, "name"), values.get(first.info, "version")
  return {
    name = type(name) == "string" and name or t.job.command[1],
    version = type(version) == "string" and version or "",
    revisions = revisions,
    unsurveyed = unsurveyed[1] and unsurveyed,
    transports = { "http" },
    features = features,
    measured = json.array({ is_dual and "dual-era" or nil }),
  }, { learned = learned }
end
