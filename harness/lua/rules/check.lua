-- Assertions about one requirement. They chain, and a chain is silent after its first failure, since
-- what follows would only repeat it.
local values = require("harness.lua.core.values")

---What a request or a driver's command came to.
---@class Outcome
---@field ok? boolean
---@field is_unreported? boolean there is no driver to say what the application saw
---@field hides_result? boolean only whether it succeeded is known
---@field settle? fun(self: any) finds out what is worth the trouble only if the outcome is judged
---@field result any
---@field error any
---@field status? integer
---@field describe fun(self: any): string
---@field evidence fun(self: any): Evidence[]

---@class Check
---@field state table a rule's own memory, for one scenario run
---@field is_of_subject? boolean a rule is looking at the subject's traffic, and not the harness's
---@field report fun(self: Check, ok: boolean, expected?: string, observed?: string)
---@field cited any[] messages and outcomes
---@field broken? boolean
---@field tally? { met: integer }|false where a pass is counted, if no more need be done for it
---@field is_specific? boolean what it cites is all the evidence there need be
---@field is_cut_short? boolean it came to something that only a driver could report
---@field is_void? boolean and that was essential, so what it met before is no pass
local Check = {}
Check.__index = Check

---@param report fun(self: Check, ok: boolean, expected?: string, observed?: string)
---@param cited any[]
---@return Check
function Check.new(report, cited)
  return setmetatable({ report = report, cited = cited, state = {} }, Check)
end

---@param items any[] things with an `evidence` method
---@return Evidence[] evidence in the order of the transcript
function Check.evidence_of(items)
  local evidence, seen = {}, {}
  for _, item in ipairs(items) do
    for _, line in ipairs(item:evidence()) do
      local key, position = line.seq .. line.text, #evidence + 1
      while evidence[position - 1] and evidence[position - 1].seq > line.seq do
        position = position - 1
      end
      if not seen[key] then
        seen[key] = true
        table.insert(evidence, position, line)
      end
    end
  end
  return evidence
end

---@param outcome Outcome
function Check.settle(outcome)
  if outcome.settle then
    outcome:settle()
  end
end

---Adds messages or outcomes to the evidence.
---@param ... any
---@return Check
function Check:cite(...)
  for i = 1, select("#", ...) do
    self.cited[#self.cited + 1] = select(i, ...)
  end
  return self
end

---@param ok any
---@param expected string
---@param observed? string
---@return Check
function Check:that(ok, expected, observed)
  local tally = ok and self.tally
  if tally then
    tally.met = tally.met + 1
    return self
  elseif type(expected) ~= "string" then
    error("that() takes a condition, and the words for what was expected", 2)
  end
  if not self.broken and not self.is_cut_short then
    self.broken = not ok
    self:report(not self.broken, expected, self.broken and tostring(observed or "it was not so") or nil)
  end
  return self
end

---@param self Check
---@param value any
local function demand_known(self, value)
  if value == values.UNKNOWN then
    self.is_cut_short, self.is_void = true, true
  end
end

---As `that`, for a value that is put into words only if the check fails.
---@param ok any
---@param expected string
---@param label string
---@param value any
---@return Check
function Check:value(ok, expected, label, value)
  local tally = ok and self.tally
  if tally then
    tally.met = tally.met + 1
    return self
  end
  demand_known(self, value)
  return self:that(ok, expected, not ok and label .. " " .. values.show(value) or nil)
end

---@param observed any
---@param expected any
---@param label? string what is being compared
---@return Check
function Check:equal(observed, expected, label)
  local ok = observed == expected or values.same(observed, expected)
  local tally = ok and self.tally
  if tally then
    tally.met = tally.met + 1
    return self
  end
  label = label or "the value"
  return self:value(ok, ok and "" or label .. " " .. values.show(expected), label, observed)
end

---@param outcome Outcome
---@param what? string
---@return Check
function Check:succeeded(outcome, what)
  Check.settle(outcome)
  self.is_cut_short = self.is_cut_short or outcome.is_unreported
  return self
    :cite(outcome)
    :that(outcome.ok, (what or "the call") .. " succeeds", not outcome.ok and outcome:describe() or nil)
end

---The call succeeded, and its result has all of `expected`. Where only success can be known, as with a
---program that has no driver, that is enough.
---@param outcome Outcome
---@param expected table
---@return Check
function Check:received(outcome, expected)
  self:succeeded(outcome)
  local pointer, observed, wanted
  if not outcome.hides_result then
    pointer, observed, wanted = values.difference(outcome.result, expected)
  end
  return pointer and self:equal(observed, wanted, "the result's " .. pointer) or self
end

---Silence is not a failure that the caller was told of.
---@param outcome Outcome
---@return Check
function Check:failed(outcome)
  Check.settle(outcome)
  demand_known(self, outcome.error)
  return self:cite(outcome):that(outcome.error ~= nil, "an error reaches the caller", outcome:describe())
end

---@param outcome Outcome
---@param ... integer the JSON-RPC error codes, any of which will do
---@return Check
function Check:refused(outcome, ...)
  demand_known(self, outcome.error)
  local ok = values.has({ ... }, values.get(outcome.error, "code"))
  return self:cite(outcome):that(ok, "error " .. table.concat({ ... }, " or "), outcome:describe())
end

---@param outcome Outcome
---@param status integer
---@return Check
function Check:status(outcome, status)
  return self:cite(outcome):that(outcome.status == status, "HTTP status " .. status, outcome:describe())
end

---A call or a message has all that is expected of its result, error, status, method and params.
---@param thing? Call|Message|ServerCall
---@param expected table
---@return Check
function Check:matches(thing, expected)
  local seen = {}
  -- A chain of these may be long, and only the step that differs is evidence.
  self.cited, self.is_specific = {}, thing ~= nil
  for key in pairs(expected) do
    seen[key] = values.get(thing, key)
  end
  local pointer, observed, wanted = values.difference(seen, expected)
  if not pointer then
    return self:cite(thing):that(true, "a match")
  end
  local describe = values.get(thing, "describe")
  local instead = not thing and "nothing"
    or observed == nil and seen[pointer:match("[^/]+")] == nil and describe and describe(thing)
  return self:cite(thing):that(
    false,
    pointer .. " " .. values.show(wanted),
    instead or pointer .. " " .. values.show(observed)
  )
end

---@param list string[]
---@return string
local function listed(list)
  return list[1] and values.clip(table.concat(list, ", ")) or "nothing"
end

---Others may come between.
---@param observed string[]
---@param expected string[]
---@return Check
function Check:in_order(observed, expected)
  local wanted = 1
  for _, item in ipairs(observed) do
    wanted = item == expected[wanted] and wanted + 1 or wanted
  end
  return self:that(wanted > #expected, "in this order: " .. listed(expected), listed(observed))
end

---@param observed string[]
---@param expected string[]
---@return Check
function Check:starts_with(observed, expected)
  local ok = values.same(table.move(observed, 1, #expected, 1, {}), expected)
  return self:that(ok, "first " .. listed(expected), listed(observed))
end

---@param observed string[]
---@param unwanted string
---@return Check
function Check:never(observed, unwanted)
  return self:that(not values.has(observed, unwanted), "no " .. unwanted, listed(observed))
end

return Check
