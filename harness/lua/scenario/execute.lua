-- Runs a scenario's body, and then closes what it left open.
local coroutines = require("harness.lua.core.coroutines")
local loader = require("harness.lua.scenario.loader")
local values = require("harness.lua.core.values")

---@param judge Judge
---@param file ScenarioFile
---@return boolean whether it names no requirement, or the rule of one has judged something
local function has_reached_rule(judge, file)
  local named = loader.checks_of(file, judge.requirements)
  for _, finding in ipairs(judge.findings) do
    if values.has(named, finding.id) then
      return true
    end
  end
  return not named[1]
end

---@param t Context
---@param file ScenarioFile
---@param begin fun() gives `t` its subject
---@return Failure?
return function(t, file, begin)
  local declared, case = assert(file.declared), t.job.run.case
  local _, failure = coroutines.run(function()
    begin()
    declared.run(t, case and declared.cases[case] or {})
    if
      not t.has_checked and not has_reached_rule(t.recorder.judge --[[@as Judge]], file)
    then
      t:skip("the scenario reached none of its checks")
    end
  end)
  if failure and failure.message then
    return failure
  end
  local closed, trouble = coroutines.run(function()
    if t.subject then
      t.subject:close_all()
    end
    for _, client in ipairs(t.clients) do
      client:end_session()
    end
  end)
  return closed and failure or trouble
end
