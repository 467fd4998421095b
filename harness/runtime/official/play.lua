-- Plays a scenario against a driver of the official suite.
local Casting = require("harness.runtime.official.casting")
local OfficialContext = require("harness.runtime.official.context")
local catalogue = require("harness.runtime.catalogue")
local launch = require("harness.runtime.official.launch")
local perform = require("harness.runtime.perform")
local values = require("harness.runtime.values")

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
  local casting = Casting.new(job, file, catalogue.built_in())
  local parts, failure = nil, lacks_feature(casting:new_context(), assert(file.declared))
  if not failure then
    parts, failure = casting:cast()
  end
  local t = OfficialContext.new(job, begin())
  if parts then
    failure = perform(t, file, function()
      t:cast(parts, launch.process(job.command))
    end)
    t:record_passes()
  end
  return failure, casting
end
