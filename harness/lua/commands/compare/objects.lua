-- Finds an object that meets some plain statements, or proves that there is none.
local solutions = require("harness.lua.commands.compare.solutions")
local values = require("harness.lua.core.values")

local EMPTY, UNKNOWN = solutions.EMPTY, solutions.UNKNOWN

local MOST_MEMBERS = 300

---@class ObjectProblem
---@field solver Solver
---@field f Formulas
---@field demands table<string, Formula> on the value of each member that is named, if it is there
---@field general Formula[] the "members" that hold
---@field least integer
---@field most number

---@param problem ObjectProblem
---@param selector Formula
---@param name string
---@return Solution solution empty if the name is not selected, and sure if it is
local function selects(problem, selector, name)
  return problem.solver:solve(selector, problem.f:enum({ name }))
end

---@param problem ObjectProblem
---@param name string
---@param wanted Formula
---@return Solution
local function solve_member(problem, name, wanted)
  local parts, is_sure = { problem.demands[name] or problem.f.always, wanted }, true
  for _, atom in ipairs(problem.general) do
    local selected = selects(problem, atom.selector, name)
    parts[#parts + 1] = selected.is_sure and atom.of or nil
    is_sure = is_sure and (selected.is_sure or selected.is_empty) == true
  end
  local solution = problem.solver:solve(problem.f:all(parts))
  return not is_sure and solution.is_sure and { value = solution.value } or solution
end

---Finds the name for a member that no statement names. Such names differ only in what selects them.
---@param problem ObjectProblem
---@param name Formula
---@param value Formula
---@param from integer the general statements before this one have been decided on
---@return Solution
local function solve_new_name(problem, name, value, from)
  local f, atom = problem.f, problem.general[from]
  local named = problem.solver:solve(f:type("string"), name)
  if named.is_empty or problem.solver:solve(value).is_empty then
    return EMPTY
  elseif not atom or problem.solver.steps <= 0 then
    return atom and UNKNOWN or named
  end
  local outside = solve_new_name(problem, f:all({ name, f:no(atom.selector) }), value, from + 1)
  return outside.is_sure and outside
    or solutions.either(
      outside,
      solve_new_name(problem, f:all({ name, atom.selector }), f:all({ value, atom.of }), from + 1)
    )
end

---@param problem ObjectProblem
---@param present table<string, Formula>
---@return Formula
local function unused_name(problem, present)
  return problem.f:no(problem.f:enum(values.keys(values.merge(problem.demands, present))))
end

---Adds members until there are enough.
---@param problem ObjectProblem
---@param object table
---@param count integer
---@return Solution
local function fill(problem, object, count)
  local always, names, possible, is_sure = problem.f.always, values.keys(problem.demands), count, true
  local place = 0
  while count < problem.least do
    place = place + 1
    local new = not names[place] and solve_new_name(problem, unused_name(problem, object), always, 1)
    if new and (new.value == nil or place > #names + MOST_MEMBERS) then
      return new.is_empty and possible < problem.least and EMPTY or UNKNOWN
    end
    local name = new and new.value or names[place]
    local member = object[name] == nil and solve_member(problem, name, always) or EMPTY
    possible = possible + (member.is_empty and 0 or 1)
    if member.value ~= nil then
      object[name], count, is_sure = member.value, count + 1, is_sure and member.is_sure == true
    end
  end
  return { value = object, is_sure = is_sure }
end

---@param problem ObjectProblem
---@param present table<string, Formula> the members that have to be there, with what more they have to meet
---@param misses Formula[] the "members" that are not to hold, each of which needs a member that breaks it
---@param from integer those before this one have theirs
---@return Solution
local function solve(problem, present, misses, from)
  local f, object, names, is_known, is_sure = problem.f, {}, values.keys(present), true, true
  for _, name in ipairs(names) do
    local member = solve_member(problem, name, present[name])
    if member.is_empty or #names > problem.most then
      return EMPTY
    end
    object[name], is_known, is_sure =
      member.value, is_known and member.value ~= nil, is_sure and member.is_sure == true
  end
  problem.solver.steps = problem.solver.steps - 1 - #names
  local miss = misses[from]
  if problem.solver.steps <= 0 then
    return UNKNOWN
  elseif not miss then
    local filled = is_known and fill(problem, object, #names) or UNKNOWN
    return not is_sure and filled.is_sure and { value = object } or filled
  end
  local function solve_with(name, selected)
    local more = values.merge(present, { [name] = f:all({ present[name] or f.always, f:no(miss.of) }) })
    local solution = selected.is_empty and EMPTY or solve(problem, more, misses, from + 1)
    return not selected.is_sure and solution.is_sure and { value = solution.value } or solution
  end
  local best = EMPTY
  for _, name in ipairs(values.keys(values.merge(problem.demands, present))) do
    best = best.is_sure and best
      or solutions.either(best, solve_with(name, selects(problem, miss.selector, name)))
  end
  if best.is_sure or #names >= problem.most then
    return best
  end
  local new =
    solve_new_name(problem, f:all({ miss.selector, unused_name(problem, present) }), f:no(miss.of), 1)
  -- That one new name leads nowhere is no proof about the others.
  local by_new = new.value ~= nil and solutions.either(UNKNOWN, solve_with(new.value, new)) or new
  return solutions.either(best, by_new)
end

---@param solver Solver
---@param literals Literal[]
---@return Solution
return function(solver, literals)
  local f, demands, present = solver.f, {}, {}
  for _, literal in ipairs(literals) do
    local atom, name = literal.atom, literal.atom.value
    if atom.op == "has" or atom.op == "member" then
      local is_had = atom.op == "has"
      local demand = is_had and (literal.holds and f.always or f.never)
        or literal.holds and atom.of
        or f:no(atom.of)
      demands[name] = f:all({ demands[name] or f.always, demand })
      present[name] = is_had == literal.holds and f.always or present[name]
    end
  end
  local least, most = solutions.sizes(literals)
  local general = solutions.atoms(literals, "members", true)
  local problem = { solver = solver, f = f, demands = demands, general = general, least = least, most = most }
  return least > most and EMPTY or solve(problem, present, solutions.atoms(literals, "members", false), 1)
end
