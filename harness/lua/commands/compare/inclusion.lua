-- Whether every value that one schema allows is allowed by another, and which demands of the other it
-- can break if not.
local Formulas = require("harness.lua.commands.compare.formulas")
local Solver = require("harness.lua.commands.compare.solver")
local Translation = require("harness.lua.commands.compare.translation")
local extra_properties = require("harness.lua.commands.compare.properties")
local schema = require("native.schema")
local values = require("harness.lua.core.values")

-- For one demand, and for all of a pair of schemas. A million take about a second.
local MOST_STEPS, MOST_STEPS_IN_ALL = 1000000, 5000000

---A demand that was not proven to be met.
---@class Breach
---@field pointer string in the outer schema
---@field keyword string
---@field name? string the property that it is about
---@field example? any a value that the validator finds valid by the inner schema, and invalid by the outer
---@field is_guess? boolean it is not known to break this very demand

---@class Inclusion
---@field unreadable? string why the schemas could not be compared at all
---@field breaches Breach[]
---@field extra ExtraProperty[] those that only the outer schema declares
---@field is_strict? boolean it holds even of values with such properties

---@class Comparison
---@field f Formulas
---@field solver Solver
---@field steps integer
---@field outer Translation
---@field allowed Formula by the inner schema
---@field own ExtraProperty[] those that only the inner schema declares
---@field is_example fun(value: any): boolean
---@field entered table<table, true>
---@field breaches Breach[]

---A schema that names no dialect is 2020-12, unless only draft 7 can read it.
---@param source any
---@return Validator? validator
---@return boolean|string is_draft_7_or_why
local function read(source)
  local named = values.get(source, "$schema")
  local validator = schema.compile(source)
  local soundness, problem = validator:soundness()
  if soundness == "valid" then
    return validator, type(named) == "string" and named:find("draft%-07") ~= nil
  end
  validator = schema.compile(source, "draft-07")
  if validator:soundness() == "valid" then
    return validator, true
  end
  ---@cast problem SchemaProblem
  return nil,
    soundness == "invalid" and ("#%s is not %s"):format(problem.pointer, problem.words) or problem.words
end

---@param self Comparison
---@param allowed Formula
---@param demanded Formula
---@return Solution solution a value that is allowed, and does not meet the demand
local function find_breach(self, allowed, demanded)
  local granted = math.min(MOST_STEPS, self.steps)
  self.solver.steps = granted
  local solution = self.solver:solve(allowed, self.f:no(demanded))
  self.steps = self.steps - (granted - self.solver.steps)
  return solution
end

---@param self Comparison
---@param demand Demand|{ pointer: string, keyword: string }
---@param solution Solution
---@param name? string
local function add_breach(self, demand, solution, name)
  local breach = { pointer = demand.pointer, keyword = demand.keyword, name = name or demand.name }
  if solution.value ~= nil and self.is_example(solution.value) then
    breach.example, breach.is_guess = solution.value, not solution.is_sure
  end
  table.insert(self.breaches, breach)
end

---Of a demand on all other members, each property that it now falls on is told by itself.
---@param self Comparison
---@param demand Demand
---@param wrap fun(formula: Formula): Formula
local function examine_own_properties(self, demand, wrap)
  local f, seen = self.f, {}
  for _, property in ipairs(self.own) do
    local selector = f:all({ demand.selector, f:enum({ property.name }) })
    local on_it =
      f:about("object", "members", { selector = selector, of = self.outer:formula(demand.inner.schema) })
    local solution = not seen[property.name] and find_breach(self, self.allowed, wrap(on_it)) or {}
    seen[property.name] = true
    if solution.value ~= nil then
      add_breach(self, demand, solution, property.name)
    end
  end
end

---@param self Comparison
---@param place Subschema of the outer schema
---@param wrap fun(formula: Formula): Formula makes a demand on the value there one on the whole
local function examine(self, place, wrap)
  self.entered[place.schema] = true
  for _, demand in ipairs(self.outer:demands(place)) do
    local solution, told = find_breach(self, self.allowed, wrap(demand.formula)), #self.breaches
    local inner = demand.inner and demand.inner.schema
    if not solution.is_empty and demand.selector then
      examine_own_properties(self, demand, wrap)
    end
    if not solution.is_empty and told == #self.breaches then
      if type(inner) == "table" and not self.entered[inner] then
        examine(self, demand.inner, function(formula)
          return wrap(demand.wrap(formula))
        end)
      else
        add_breach(self, demand, solution)
      end
    end
  end
end

---@param inner any
---@param outer any
---@param type_name? string that the values have whatever the inner schema says
---@return Inclusion
return function(inner, outer, type_name)
  local inner_validator, is_inner_7 = read(inner)
  local outer_validator, is_outer_7 = read(outer)
  if not (inner_validator and outer_validator) then
    return { unreadable = tostring(inner_validator and is_outer_7 or is_inner_7), breaches = {}, extra = {} }
  end
  local f, extra, unused = Formulas.new(), extra_properties(inner, outer)
  local function allowed_by_inner(lacking)
    local translation = Translation.new(f, inner, is_inner_7 == true, lacking)
    return f:all({ translation:formula(inner), type_name and f:type(type_name) })
  end
  ---@type Comparison
  local self = {
    f = f,
    solver = Solver.new(f),
    steps = MOST_STEPS_IN_ALL,
    allowed = allowed_by_inner(unused),
    outer = Translation.new(f, outer, is_outer_7 == true),
    own = (extra_properties(outer, inner)),
    entered = {},
    breaches = {},
    is_example = function(value)
      return inner_validator:validate(value) == "valid" and outer_validator:validate(value) == "invalid"
    end,
  }
  local demanded = self.outer:formula(outer)
  examine(self, { schema = outer == false and { ["not"] = true } or outer, pointer = "" }, function(formula)
    return formula
  end)
  -- A guess may be invalid only by a demand that is known to be broken.
  local known = values.filter(self.breaches, function(breach)
    return breach.is_guess == false
  end)
  for _, breach in ipairs(self.breaches) do
    if breach.is_guess and known[1] then
      breach.example = nil
    end
  end
  local is_strict = not self.breaches[1] and find_breach(self, allowed_by_inner(), demanded).is_empty
  return { breaches = self.breaches, extra = extra, is_strict = is_strict }
end
