-- Plays a scenario against a driver of the official suite.
local OfficialContext = require("harness.lua.commands.client.official.context")
local Planner = require("harness.lua.commands.client.official.planner")
local catalogue = require("harness.lua.rules.catalogue")
local execute = require("harness.lua.scenario.execute")
local launch = require("harness.lua.commands.client.official.launch")
local values = require("harness.lua.core.values")

---@param t OfficialContext
---@param declared ScenarioDeclaration
---@return Failure?
local function lacks_feature(t, declared)
  for _, owner in ipairs({ declared, values.get(declared.cases, t.job.run.case) }) do
    for _, need in ipairs(owner.needs or {}) do
      if not t:has(need) then
        local reason = ('needs a driver of mcpspar\'s own kind, with the feature "%s"'):format(need)
        return { stop = { verdict = "not-exercised", reason = reason }, located = true }
      end
    end
  end
end

---@type Player
return function(job, file, begin)
  local planner = Planner.new(job, file, catalogue.built_in())
  local plans, failure = nil, lacks_feature(planner:new_context(), assert(file.declared))
  if not failure then
    plans, failure = planner:assign()
  end
  local t = OfficialContext.new(job, begin())
  if plans then
    failure = execute(t, file, function()
      t:assign(plans, launch.process(job.command))
    end)
    t:record_passes()
  end
  return failure, planner
end
