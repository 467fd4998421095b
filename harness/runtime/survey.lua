-- The "survey" job: learns what the subject is and speaks, or says why it cannot be judged. None of
-- this traffic is judged, so a subject that does nothing collects no passes from it.
local Context = require("harness.runtime.context")
local Tape = require("harness.runtime.tape")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")

---@param job Job
---@return table
return function(job)
  local tape = Tape.new({ revision = protocol.MODERN, headers = job.headers })
  local t = Context.new(job, tape, protocol.MODERN, job.url and "http" or "stdio")
  local subject, kept
  local ok, failure = tasks.run(function()
    subject, kept =
      require("harness.runtime." .. (job.official_driver and "official.survey" or "survey_" .. job.role))(t)
  end)
  if not ok then
    return tape.redactor:scrub({ error = failure.message or failure.stop.reason, output = tape.output })
  end
  return tape.redactor:scrub({ subject = subject, kept = kept })
end
