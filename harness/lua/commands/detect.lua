-- The "detect" job: learns what the subject is and speaks, or says why it cannot be judged. None of
-- this traffic is judged, so a subject that does nothing collects no passes from it.
local Context = require("harness.lua.scenario.context")
local Recorder = require("harness.lua.trace.recorder")
local coroutines = require("harness.lua.core.coroutines")
local protocol = require("harness.lua.mcp.protocol")

---@param job Job
---@return table
return function(job)
  local recorder = Recorder.new({ revision = protocol.MODERN, job = job })
  local t = Context.new(job, recorder, protocol.MODERN, job.url and "http" or "stdio")
  local subject, kept, record
  local ok, failure = coroutines.run(function()
    subject, kept, record = require(
      "harness.lua.commands."
        .. job.role
        .. (job.official_driver and ".official" or job.host and ".host" or "")
        .. ".detect"
    )(t)
  end)
  if not ok then
    return recorder.redactor:scrub({
      error = failure.message or failure.stop.reason,
      output = recorder.output,
    })
  end
  local answer = recorder.redactor:scrub({ subject = subject, kept = kept })
  answer.subject.offers = record and record:masked(recorder.redactor)
  return answer
end
