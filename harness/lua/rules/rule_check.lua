-- The check that a rule is given. One serves for all the messages of a role and revision, and once its
-- requirement has been met, meeting it again only counts.
local Check = require("harness.lua.rules.check")
local errors = require("harness.lua.core.errors")
local values = require("harness.lua.core.values")

---@class RuleCheck: Check
---@field judge Judge
---@field id string
---@field from Role
---@field revision string
---@field finding { met: integer }|false
---@field is_spent boolean it has to be reset before the next message
local RuleCheck = values.merge(Check)
RuleCheck.__index = RuleCheck

---@param judge Judge
---@param id string
---@param from Role whose conduct is judged
---@param revision string
---@param state table
---@return RuleCheck
function RuleCheck.new(judge, id, from, revision, state)
  local is_of_subject = judge:is_subject(from)
  local finding = not is_of_subject and { met = 0 }
  return setmetatable({
    judge = judge,
    id = id,
    from = from,
    revision = revision,
    state = state,
    is_of_subject = is_of_subject,
    cited = judge.cited,
    finding = finding,
    tally = finding,
    broken = false,
    is_spent = false,
  }, RuleCheck)
end

function RuleCheck:reset()
  self.cited, self.tally, self.broken, self.is_spent = self.judge.cited, self.finding, false, false
end

---@param ... any
---@return Check
function RuleCheck:cite(...)
  if select("#", ...) == 1 and ... == nil then
    return self
  end
  local shared = self.judge.cited
  self.cited, self.is_spent = self.cited == shared and { shared[1], shared[2] } or self.cited, true
  return Check.cite(self, ...)
end

---Of a pass only the numbers of the events are kept, so there is no need to put them into words.
---@param cited any[]
---@return { seq: integer }[]
local function positions_of(cited)
  local first, second = cited[1], cited[2]
  if cited[3] or not first.seq or (second and not second.seq) then
    return Check.evidence_of(cited)
  end
  return second and second.seq < first.seq and { second, first } or cited
end

---@param ok boolean
---@param expected? string
---@param observed? string
function RuleCheck:report(ok, expected, observed)
  local judge = self.judge
  local evidence = ok and positions_of(self.cited) or Check.evidence_of(self.cited)
  local place = not ok and judge.part and judge.cited[1]:place_of(judge.part)
  observed = place and ("%s, in %s"):format(observed, values.clip(place)) or observed
  if not self.is_of_subject then
    local words = "the script's own traffic breaks %s (expected %s, observed %s, in #%d); mark it "
      .. "deliberate if it is meant to"
    errors.raise({ message = words:format(self.id, expected, observed, evidence[#evidence].seq) })
  elseif not ok and judge.on_break then
    judge.on_break(self.id, self.from, evidence)
  end
  local detail = { expected = expected, observed = observed, evidence = evidence }
  self.finding = judge:count(self.id, self.from, self.revision, ok, detail) or false
  self.tally, self.is_spent = ok and self.finding, self.is_spent or not ok
end

return RuleCheck
