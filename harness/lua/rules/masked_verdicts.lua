-- A mask must not change a verdict. A transcript in which something was masked therefore says what the
-- rules made of the real bytes, and where a finding rests on a masked message, that holds for `check`.
local Redactor = require("harness.lua.trace.redactor")
local json = require("native.json")
local values = require("harness.lua.core.values")

local masked_verdicts = {}

---The part of a long message that its evidence leaves out may have one too.
---@param finding Finding
---@return boolean
local function rests_on_mask(finding)
  for _, line in ipairs(finding.evidence or {}) do
    if Redactor.has_mask(line.raw or "") or (line.raw or ""):sub(-3) == "..." then
      return true
    end
  end
  return false
end

---@param finding Finding
---@return string
local function key_of(finding)
  return ("%s %s %s"):format(finding.id, finding.role, finding.revision)
end

---@param recorder Recorder
---@param judge Judge
function masked_verdicts.record(recorder, judge)
  local met, broken = json.array(), json.array()
  for _, finding in ipairs(recorder:has_masked() and judge.findings or {}) do
    if finding.broken == 0 then
      met[#met + 1] = key_of(finding)
    elseif rests_on_mask(recorder.redactor:scrub(finding)) then
      broken[#broken + 1] = finding
    end
  end
  if met[1] or broken[1] then
    recorder:record({ event = "unmasked", met = met, broken = broken })
  end
end

---@param judge Judge
---@param event Event as `record` wrote it
function masked_verdicts.apply(judge, event)
  local is_broken = {}
  for _, finding in ipairs(judge.findings) do
    if finding.broken > 0 and values.has(event.met, key_of(finding)) and rests_on_mask(finding) then
      finding.met, finding.broken = finding.met + finding.broken, 0
      finding.expected, finding.observed, finding.evidence = nil, nil, nil
    end
    is_broken[key_of(finding)] = finding.broken > 0
  end
  -- A mask can also leave a rule nothing to judge.
  for _, key in ipairs(event.met) do
    local id, role, revision = key:match("^(%S+) (%S+) (%S+)$")
    if is_broken[key] == nil and judge.rules.by_id[id] then
      judge:count(id, role, revision, true, { evidence = {} })
    end
  end
  for _, live in ipairs(event.broken) do
    if not is_broken[key_of(live)] and judge.rules.by_id[live.id] then
      judge:count(live.id, live.role, live.revision, false, live)
    end
  end
end

return masked_verdicts
