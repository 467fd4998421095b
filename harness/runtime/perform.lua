-- Runs a scenario's body, and then closes what it left open.
local library = require("harness.runtime.library")
local tasks = require("harness.runtime.tasks")

---@param t Context
---@param file ScenarioFile
---@param begin fun() gives `t` its subject
---@return Failure?
return function(t, file, begin)
  local declared, case = assert(file.declared), t.job.run.case
  local _, failure = tasks.run(function()
    begin()
    declared.run(t, case and declared.cases[case] or {})
    if not t.has_checked and library.checks_of(file, t.tape.judge.requirements)[1] then
      t:skip("the scenario reached none of its checks")
    end
  end)
  if failure and failure.message then
    return failure
  end
  local closed, trouble = tasks.run(function()
    if t.subject then
      t.subject:close_all()
    end
    for _, client in ipairs(t.clients) do
      client:end_session()
    end
  end)
  return closed and failure or trouble
end
