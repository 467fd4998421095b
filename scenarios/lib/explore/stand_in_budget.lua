-- A stand-in does real work, so a generated conversation takes only so many steps with each.
local stand_ins = require("harness.lua.scenario.stand_ins")
local values = require("harness.lua.core.values")

local STEPS = { plain = 12, error = 4, progress = 6, logs = 4, slow = 2, task = 2 }
local OTHER_STEPS = 3

---@class StandInBudget
---@field t Context
---@field spent table<string, integer> the steps so far, by role
local StandInBudget = {}
StandInBudget.__index = StandInBudget

---@param t Context
---@return StandInBudget
function StandInBudget.new(t)
  return setmetatable({ t = t, spent = {} }, StandInBudget)
end

---@param fixture string
---@return boolean whether the server has it, or a stand-in for it that has steps left
function StandInBudget:allows(fixture)
  local role = values.get(self.t:stand_in(fixture), "role")
  return self.t:has_fixture(fixture) and (not role or (self.spent[role] or 0) < (STEPS[role] or OTHER_STEPS))
end

---@param fixture string
function StandInBudget:spend(fixture)
  local role = stand_ins.ROLE_OF[fixture] or fixture
  self.spent[role] = (self.spent[role] or 0) + 1
end

---@return string[] fixtures that are simply called, and whose stand-ins have steps left
function StandInBudget:callable()
  local fixtures = {}
  for _, role in ipairs({ "plain", "progress", "slow", "logs", "error" }) do
    local fixture = stand_ins.ROLES[role].fixtures[1]
    fixtures[#fixtures + 1] = self.t:stand_in(fixture) and self:allows(fixture) and fixture or nil
  end
  return fixtures
end

return StandInBudget
