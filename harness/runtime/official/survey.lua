-- Surveys a driver of the official suite, which announces nothing, by a control run at each revision.
local behaviours = require("harness.runtime.official.behaviours")
local catalogue = require("harness.runtime.catalogue")
local declaration = require("harness.runtime.declaration")
local habits = require("harness.runtime.official.habits")
local json = require("native.json")
local library = require("harness.runtime.library")
local locate = require("harness.runtime.locate")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

---Such a driver disclaims nothing, so what it cannot be made to do is merely not exercised.
---@param is_dual boolean
---@return string[]
local function all_features(is_dual)
  local reaches = values.merge(catalogue.built_in())
  for _, name in ipairs(library.built_in_names()) do
    local declared = name:find("^client/") and library.load_built_in(name).declared or {}
    table.insert(reaches, declared)
    for _, case in pairs(declared.cases or {}) do
      table.insert(reaches, case)
    end
  end
  local features = declaration.needs(reaches)
  features["dual-era"] = is_dual or nil
  return values.keys(features)
end

---@param t Context
---@return Subject
---@return table kept what spares the scenarios the same control runs
return function(t)
  local revisions, unsurveyed, learned, first, troubled = json.array(), json.array(), {}, nil, nil
  for _, revision in ipairs(protocol.REVISIONS) do
    -- The newest two that it speaks show whether it is of both eras, whichever are to be played.
    if revisions[2] and t.job.revisions and not values.has(t.job.revisions, revision) then
      table.insert(unsurveyed, revision)
    else
      local found = habits.of(t.job, behaviours.PLAIN, revision, learned)
      troubled = troubled or found.trouble and found
      if not found.trouble and found.is_legacy ~= protocol.is_modern(revision) then
        table.insert(revisions, revision)
        first = first or found
      end
    end
  end
  if not first then
    t.tape.output = values.get(troubled, "output") or ""
    locate.raise({
      message = values.get(troubled, "trouble") or "the driver speaks no revision that it is told to",
    })
  end
  ---@cast first Habits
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
