-- What a report tells of a broken requirement: how bad it is, what it does to users, and how to mend it.
local declaration = require("harness.lua.rules.declaration")
local values = require("harness.lua.core.values")

local demand = declaration.demand

---@alias Harm "security"|"wrong-data"|"outage"|"compatibility"|"waste"|"diagnosis"|"convention"

---@class Advice
---@field harm? Harm by which reports order their findings
---@field matters? string what breaking it does to users
---@field mend? string what to change

---@class SharedAdvice: Advice
---@field role? Role it is only for the requirements that bind just this side

local advice = {}

---@type table<string, string>
advice.FIELDS = { harm = "string", matters = "string", mend = "string" }

-- Worst first, as in harness/results/harm.h.
local HARMS = { "security", "wrong-data", "outage", "compatibility", "waste", "diagnosis", "convention" }

---@param fields Advice
function advice.check(fields)
  demand(not fields.harm or values.has(HARMS, fields.harm), "harm is one of %s", table.concat(HARMS, ", "))
end

---@param shared table<string, SharedAdvice> gets what is declared, by its start of an ID and its role
---@return fun(starts: string): fun(fields: SharedAdvice) advice the word that files use
function advice.declarer(shared)
  return function(starts)
    demand(type(starts) == "string", "advice takes IDs or their first parts, with spaces between them")
    return function(fields)
      declaration.check_fields(fields, advice.FIELDS)
      advice.check(fields)
      for start in starts:gmatch("%S+") do
        local key = start .. " " .. (fields.role or "both")
        demand(not shared[key], "%s has advice already", start)
        shared[key] = fields
      end
    end
  end
end

---Gives a requirement each member that it lacks, from the longest start of its ID that has one.
---@param requirement Requirement
---@param shared table<string, SharedAdvice>
function advice.complete(requirement, shared)
  local role = requirement.roles[2] and "both" or requirement.roles[1]
  local start = requirement.id
  while start do
    for member in pairs(advice.FIELDS) do
      requirement[member] = requirement[member]
        or values.get(shared, start .. " " .. role, member)
        or values.get(shared, start .. " both", member)
    end
    start = start:match("^(.+):")
  end
end

return advice
