-- Finds a string, a number, a boolean or null that meets some plain statements, by trying likely ones.
-- That there is none is proven only by the bounds, or by trying all that there are.
local Formulas = require("harness.lua.commands.compare.formulas")
local json = require("native.json")
local schema = require("native.schema")
local solutions = require("harness.lua.commands.compare.solutions")
local strings = require("harness.lua.commands.compare.strings")

local MOST_COUNTED, LARGEST_EXACT = 200, 2 ^ 53
local KEYWORDS = { pattern = "pattern", multiple = "multipleOf" }

---@type table<Formula, Validator>
local validators = setmetatable({}, { __mode = "k" })

---@param atom Formula
---@param value any
---@return boolean? holds nil if that is not known
local function test(atom, value)
  if atom.op == "enum" then
    return atom.has[value] == true
  elseif atom.op == "above" then
    return value > atom.value or value == atom.value and not atom.is_strict
  elseif atom.op == "size" then
    return (utf8.len(value, 1, -1, true) or #value) >= atom.value
  elseif KEYWORDS[atom.op] then
    validators[atom] = validators[atom] or schema.compile({ [KEYWORDS[atom.op]] = atom.value })
    local answer = validators[atom]:validate(value)
    if answer ~= "unknown" then
      return answer == "valid"
    end
  end
end

---@param literals Literal[]
---@param value any
---@return Solution
local function judge(literals, value)
  local is_sure = true
  for _, literal in ipairs(literals) do
    local holds = test(literal.atom, value)
    if holds == not literal.holds then
      return solutions.EMPTY
    end
    -- A format is no reason for the validator to refuse a string, so one that is asked for is no obstacle.
    is_sure = is_sure and (holds ~= nil or literal.atom.op == "format" and literal.holds)
  end
  return { value = value, is_sure = is_sure }
end

---@param literals Literal[]
---@param kind Kind
---@return boolean whether being a multiple of one number rules out what is asked about another
local function have_no_multiple(literals, kind)
  local steps = { kind == "integer" and 1 or nil }
  for _, atom in ipairs(solutions.atoms(literals, "multiple", true)) do
    steps[#steps + 1] = atom.value
  end
  for _, step in ipairs(steps) do
    local is_ruled_out = kind == "fraction" and step % 1 == 0
    for _, atom in ipairs(solutions.atoms(literals, "multiple", false)) do
      is_ruled_out = is_ruled_out or test(atom, step) == true
    end
    if is_ruled_out then
      return true
    end
  end
  return false
end

---@param literals Literal[]
---@param kind Kind
---@param try fun(value: any): boolean
---@return boolean is_exhaustive
local function try_numbers(literals, kind, try)
  local low, high, steps = -math.huge, math.huge, {}
  for _, literal in ipairs(literals) do
    local atom = literal.atom
    low = atom.op == "above" and literal.holds and math.max(low, atom.value) or low
    high = atom.op == "above" and not literal.holds and math.min(high, atom.value) or high
    steps[#steps + 1] = atom.op == "multiple" and literal.holds and atom.value or nil
  end
  if low > high or have_no_multiple(literals, kind) then
    return true
  elseif low == high then
    return try(low) or true
  elseif
    kind == "integer"
    and -LARGEST_EXACT < low
    and high < LARGEST_EXACT
    and high - low <= MOST_COUNTED
  then
    for value = math.ceil(low), math.floor(high) do
      if try(value) then
        break
      end
    end
    return true
  end
  local start = math.min(math.max(1, low), high)
  for _, step in ipairs({ steps[1] or 1, 0.5, 0.1, 0.001, (high - low) / 8, math.abs(start) }) do
    for i = 0, MOST_COUNTED do
      local offset = i % 2 == 1 and (i + 1) // 2 or -i // 2
      local near = step > 0 and (start // step + offset) * step or start
      -- Three times 0.1 has to be 0.3.
      local value = math.tointeger(near) or tonumber(("%.15g"):format(near))
      if value and try(value) then
        return false
      end
    end
  end
  return false
end

---@param solver Solver
---@param literals Literal[]
---@param kind Kind
---@return Solution
return function(solver, literals, kind)
  local best = solutions.EMPTY
  local function try(value)
    solver.steps = solver.steps - 1 - (type(value) == "string" and #value // 100 or 0)
    best = Formulas.kind_of(value) == kind and solutions.either(best, judge(literals, value)) or best
    return best.value ~= nil
  end
  local enum = solutions.atoms(literals, "enum", true)[1]
  local all = enum and enum.value or kind == "boolean" and { true, false } or kind == "null" and { json.null }
  for _, value in ipairs(all or {}) do
    if try(value) and best.is_sure then
      break
    end
  end
  local is_exhaustive = all
    or kind == "string" and strings.try(literals, try)
    or kind ~= "string" and try_numbers(literals, kind, try)
  return is_exhaustive and best or solutions.either(best, solutions.UNKNOWN)
end
