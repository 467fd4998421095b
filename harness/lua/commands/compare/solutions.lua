-- What the search for a value comes to.

---`is_empty` is a proof that no value will do, and `is_sure` says that this one does. With neither,
---nothing is known, and a `value` is only worth trying.
---@class Solution
---@field is_empty? boolean
---@field is_sure? boolean
---@field value? any

---@class Literal a formula that is no combination of others, and whether it has to hold
---@field atom Formula
---@field holds boolean

local solutions = {}

---@type Solution
solutions.EMPTY = { is_empty = true }
---@type Solution
solutions.UNKNOWN = {}

---@param solution Solution
---@return integer
local function rank(solution)
  return solution.is_sure and 3 or solution.value ~= nil and 2 or solution.is_empty and 0 or 1
end

---@param first Solution
---@param second Solution
---@return Solution solution of a problem that either would solve
function solutions.either(first, second)
  return rank(second) > rank(first) and second or first
end

---@param literals Literal[]
---@return integer least the size that they leave a string, an array or an object
---@return number most
function solutions.sizes(literals)
  local least, most = 0, math.huge
  for _, literal in ipairs(literals) do
    if literal.atom.op == "size" and literal.holds then
      least = math.max(least, literal.atom.value)
    elseif literal.atom.op == "size" then
      most = math.min(most, literal.atom.value - 1)
    end
  end
  return least, most
end

---@param literals Literal[]
---@param op string
---@param holds boolean
---@return Formula[] atoms
function solutions.atoms(literals, op, holds)
  local atoms = {}
  for _, literal in ipairs(literals) do
    atoms[#atoms + 1] = literal.atom.op == op and literal.holds == holds and literal.atom or nil
  end
  return atoms
end

return solutions
