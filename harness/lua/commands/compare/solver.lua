-- Finds a value of which a formula holds, or proves that there is none. For each kind of value it tries
-- the formula's alternatives in turn, until only plain statements are left.
local Formulas = require("harness.lua.commands.compare.formulas")
local solutions = require("harness.lua.commands.compare.solutions")
local solve_array = require("harness.lua.commands.compare.arrays")
local solve_object = require("harness.lua.commands.compare.objects")
local solve_scalar = require("harness.lua.commands.compare.scalars")

local EMPTY, UNKNOWN = solutions.EMPTY, solutions.UNKNOWN

---@class Solver
---@field f Formulas
---@field steps integer how many are left. Work is counted, not timed, so that answers never vary
---@field solved table<Formula, Solution>
---@field depths table<Formula, integer> of those that are being solved
---@field depth integer
---@field relied_on number the least depth of one that was taken to be empty while it was being solved
local Solver = {}
Solver.__index = Solver

---The statements that are taken to hold or not, in the order in which they were.
---@class Assumptions
---@field solver Solver
---@field kind Kind
---@field truth table<Formula, boolean>
---@field trail Formula[]
local Assumptions = {}
Assumptions.__index = Assumptions

---@param formula Formula
---@param holds boolean
---@return boolean is_consistent
function Assumptions:assume(formula, holds)
  self.solver.steps = self.solver.steps - 1
  if formula.op == "not" then
    return self:assume(formula.of, not holds)
  elseif formula.kinds and not formula.kinds[self.kind] then
    return not holds
  elseif formula.op == "type" or formula.guard and not formula.guard[self.kind] then
    return holds
  elseif self.truth[formula] ~= nil then
    return self.truth[formula] == holds
  end
  self.truth[formula], self.trail[#self.trail + 1] = holds, formula
  for _, part in ipairs(formula.op == "ref" and { formula.of } or holds and formula.parts or {}) do
    if not self:assume(part, holds) then
      return false
    end
  end
  return true
end

---@param length integer that the trail had
function Assumptions:undo(length)
  for i = #self.trail, length + 1, -1 do
    self.truth[self.trail[i]], self.trail[i] = nil, nil
  end
end

---@return Solution solution of the plain statements alone
function Assumptions:solve_literals()
  local literals, is_opaque = {}, false
  for _, atom in ipairs(self.trail) do
    if atom.op == "opaque" then
      is_opaque = true
    elseif atom.op ~= "all" and atom.op ~= "ref" then
      literals[#literals + 1] = { atom = atom, holds = self.truth[atom] }
    end
  end
  self.solver.steps = self.solver.steps - #self.trail
  local solve = self.kind == "object" and solve_object or self.kind == "array" and solve_array or solve_scalar
  local solution = solve(self.solver, literals, self.kind)
  return is_opaque and solution.is_sure and { value = solution.value } or solution
end

---Without this, each way of missing each other branch of a union would be tried.
---@param choice Formula an "all" that is not to hold
---@return boolean whether it cannot hold anyway
function Assumptions:is_settled(choice)
  local length, is_possible = #self.trail, true
  for _, part in ipairs(choice.parts) do
    is_possible = is_possible and self:assume(part, true)
  end
  is_possible = is_possible and not self:solve_literals().is_empty
  self:undo(length)
  return not is_possible
end

---@param from integer the choices before this place on the trail have been made
---@return Solution
function Assumptions:run(from)
  local plain = self.solver.steps > 0 and self:solve_literals() or UNKNOWN
  for place = from, plain.is_empty and 0 or #self.trail do
    local choice = self.trail[place]
    if self.solver.steps <= 0 then
      return UNKNOWN
    elseif choice.parts and not self.truth[choice] and not self:is_settled(choice) then
      local length, best = #self.trail, EMPTY
      for _, part in ipairs(choice.parts) do
        if not best.is_sure and self:assume(part, false) then
          best = solutions.either(best, self:run(place + 1))
        end
        self:undo(length)
      end
      return best
    end
  end
  return plain
end

---@param f Formulas
---@return Solver
function Solver.new(f)
  return setmetatable(
    { f = f, steps = 0, solved = {}, depths = {}, depth = 0, relied_on = math.huge },
    Solver
  )
end

---A value that needs another just like it inside is never the smallest, so a formula that comes up
---again within itself counts as empty there.
---@param ... Formula all have to hold
---@return Solution
function Solver:solve(...)
  local formula = self.f:all({ ... })
  if self.solved[formula] then
    return self.solved[formula]
  elseif self.depths[formula] then
    self.relied_on = math.min(self.relied_on, self.depths[formula])
    return EMPTY
  end
  local depth, relied_on_before, best = self.depth + 1, self.relied_on, EMPTY
  self.depth, self.depths[formula], self.relied_on = depth, depth, math.huge
  for _, kind in ipairs(Formulas.KINDS) do
    local search = setmetatable({ solver = self, kind = kind, truth = {}, trail = {} }, Assumptions)
    if not best.is_sure and search:assume(formula, true) then
      best = solutions.either(best, search:run(1))
    end
  end
  local stands_alone = self.relied_on >= depth
  self.solved[formula] = stands_alone and self.steps > 0 and best or nil
  self.depth, self.depths[formula] = depth - 1, nil
  self.relied_on = math.min(relied_on_before, stands_alone and math.huge or self.relied_on)
  return best
end

return Solver
