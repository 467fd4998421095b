-- Rules that concern only some of what their hook is shown. Many share one condition, so the judge finds
-- that out once, and does not call those that it rules out.
local confined = {}

---Is given what the rule is, after its check. It has to have few values, and no effect.
---@alias Condition fun(first: any, second: any): any

---@class Confinement
---@field condition Condition
---@field wanted? table<any, true> the values for which the rule applies, if not just true
---@field rule function

---@type table<function, Confinement>
confined.BY_RULE = setmetatable({}, { __mode = "k" })

---@param confinement Confinement
---@param value any of its condition
---@return boolean?
function confined.applies(confinement, value)
  return (confinement.wanted or { [true] = true })[value]
end

---@generic F: function
---@param condition Condition
---@param rule F
---@param wanted? table<any, true>
---@return F rule which does nothing unless the condition gives true, or one of the values that are wanted
function confined.to(condition, rule, wanted)
  local confinement = { condition = condition, rule = rule, wanted = wanted }
  local function whole(check, first, second)
    if confined.applies(confinement, condition(first, second)) then
      rule(check, first, second)
    end
  end
  confined.BY_RULE[whole] = confinement
  return whole
end

return confined
