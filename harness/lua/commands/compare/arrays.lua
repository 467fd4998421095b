-- Finds an array that meets some plain statements, or proves that there is none.
local json = require("native.json")
local solutions = require("harness.lua.commands.compare.solutions")
local values = require("harness.lua.core.values")

local EMPTY, UNKNOWN = solutions.EMPTY, solutions.UNKNOWN

local MOST_ITEMS = 200000

---@class ArrayProblem
---@field solver Solver
---@field f Formulas
---@field general Formula[] the "item" and "items" that hold
---@field last_named integer the positions after this one are all alike
---@field least integer
---@field most number
---@field is_unique? boolean nil if it does not matter

---@param problem ArrayProblem
---@param wanted table<integer, Formula>
---@param position integer
---@return Formula
local function demand_at(problem, wanted, position)
  local parts = { wanted[position] }
  for _, atom in ipairs(problem.general) do
    local applies = position == atom.value or position > atom.value and atom.op == "items"
    parts[#parts + 1] = applies and atom.of or nil
  end
  return problem.f:all(parts)
end

---@param problem ArrayProblem
---@param wanted table<integer, Formula>
---@param array any[]
---@return Solution solution with two items that are the same
local function repeat_an_item(problem, wanted, array)
  for second = 2, math.min(#array, problem.last_named + 2) do
    for first = 1, second - 1 do
      local both = problem.solver:solve(demand_at(problem, wanted, first), demand_at(problem, wanted, second))
      if both.value ~= nil then
        array[first], array[second] = both.value, both.value
        return { value = array, is_sure = both.is_sure }
      end
    end
  end
  return UNKNOWN
end

---@param problem ArrayProblem
---@param wanted table<integer, Formula>
---@param length integer
---@return Solution
local function build(problem, wanted, length)
  local f, array, is_known, is_sure = problem.f, json.array(), length <= MOST_ITEMS, true
  local item = UNKNOWN
  for position = 1, math.min(length, MOST_ITEMS) do
    if position <= problem.last_named + 1 or wanted[position] or wanted[position - 1] then
      item = problem.solver:solve(demand_at(problem, wanted, position))
    end
    local chosen = item
    if item.is_empty then
      return EMPTY
    elseif problem.is_unique and position > 1 and is_known then
      problem.solver.steps = problem.solver.steps - position
      chosen = problem.solver:solve(demand_at(problem, wanted, position), f:no(f:one_of(array)))
    end
    array[position], is_known = chosen.value, is_known and chosen.value ~= nil
    is_sure = is_sure and chosen.is_sure == true
  end
  problem.solver.steps = problem.solver.steps - length // 100
  local whole = not is_known and UNKNOWN
    or problem.is_unique == false and repeat_an_item(problem, wanted, array)
    or { value = array, is_sure = true }
  return not is_sure and whole.is_sure and { value = array } or whole
end

---@param problem ArrayProblem
---@param wanted table<integer, Formula> what more the item at some positions has to meet
---@param misses Formula[] the "item" and "items" that are not to hold, each of which needs an item
---@param from integer those before this one have theirs
---@param length integer
---@return Solution
local function solve(problem, wanted, misses, from, length)
  local f, miss = problem.f, misses[from]
  problem.solver.steps = problem.solver.steps - 1
  if length > problem.most then
    return EMPTY
  elseif problem.solver.steps <= 0 then
    return UNKNOWN
  elseif not miss then
    return build(problem, wanted, length)
  end
  local best = EMPTY
  for position = miss.value, miss.op == "item" and miss.value or problem.last_named + from do
    local more = values.merge(wanted, { [position] = f:all({ wanted[position] or f.always, f:no(miss.of) }) })
    if not best.is_sure and not problem.solver:solve(demand_at(problem, more, position)).is_empty then
      best = solutions.either(best, solve(problem, more, misses, from + 1, math.max(length, position)))
    end
  end
  return best
end

---@param solver Solver
---@param literals Literal[]
---@return Solution
return function(solver, literals)
  local least, most = solutions.sizes(literals)
  local problem = { solver = solver, f = solver.f, general = {}, last_named = 0, least = least, most = most }
  local misses = {}
  for _, literal in ipairs(literals) do
    local atom = literal.atom
    if atom.op == "unique" then
      problem.is_unique = literal.holds
    elseif atom.of then
      problem.last_named = math.max(problem.last_named, atom.value - (atom.op == "items" and 1 or 0))
      table.insert(literal.holds and problem.general or misses, atom)
    end
  end
  return solve(problem, {}, misses, 1, math.max(least, problem.is_unique == false and 2 or 0))
end
