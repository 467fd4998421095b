-- The "mask" job: takes the credentials out of texts that the C is about to write.
local Redactor = require("harness.lua.trace.redactor")
local json = require("native.json")

---@param job Job|{ texts: string[] }
---@return table
return function(job)
  local texts = json.array()
  -- A subject's name has to be the same in every run, which a fingerprint is not.
  for i, text in ipairs(Redactor.for_job(job):scrub_words(job.texts)) do
    texts[i] = Redactor.without_fingerprints(text)
  end
  return { texts = texts }
end
