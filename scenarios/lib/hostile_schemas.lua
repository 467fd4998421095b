-- Schemas that would turn a careless validator against its own host, for either side.
local further = require("scenarios.lib.further")
local tripwire = require("scenarios.lib.tripwire")
local validation = require("scenarios.lib.validation")

local around = validation.around

local DOUBLINGS = 48

local hostile = {}

---@param t Context
function hostile.network_reference(t)
  local wire, validate = tripwire.lay(t), validation.of(t)
  local reference = { ["$ref"] = ("http://%s/schema.json"):format(wire.address) }
  local rulings = { validate(around(reference), { it = 1 }) }
  for _, keyword in ipairs(further.cases(t, { "items", "allOf" })) do
    local nested = { [keyword] = keyword == "items" and reference or { reference } }
    table.insert(rulings, validate(around(nested), { it = { 1 } }))
  end
  -- This also gives a fetch in the background the time to show.
  validation.control(t, validate)
  tripwire.untouched(t:check("schema:reference:not-fetched", rulings[1].outcome), wire)

  if validate(around({ type = "number" }), { it = {} }).is_refused then
    local check = t:check("schema:reference:unresolved-rejected")
    for _, ruling in ipairs(rulings) do
      validation.expect(check, ruling, false, "a value under a reference to another document")
    end
  end
end

---Each definition applies the next one twice, and none fails, so nothing cuts the work short.
---@param t Context
function hostile.costly(t)
  local validate = validation.in_use(t)
  local definitions = { ["d" .. DOUBLINGS] = { type = "number" } }
  for level = 0, DOUBLINGS - 1 do
    local next_level = { ["$ref"] = "#/$defs/d" .. level + 1 }
    definitions["d" .. level] = { allOf = { next_level, next_level } }
  end
  if t.subject then
    t.subject.may_freeze = true
  end
  local ruling = validate(around({ ["$ref"] = "#/$defs/d0" }, { ["$defs"] = definitions }), { it = 1 })
  t:check("schema:composition:bounded", ruling.outcome)
    :that(ruling.is_accepted or ruling.is_refused, "a result or an error", validation.words(ruling))
end

return hostile
