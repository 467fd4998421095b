-- The "client.declared_lacks" job: finds the requirements that --lacks is about.
local lacks = require("harness.lua.commands.client.lacks")
local values = require("harness.lua.core.values")

---@param job Job `texts` has the features
---@return table
return function(job)
  local known = lacks.known()
  for _, feature in ipairs(job.texts) do
    if not values.has(known, feature) then
      return {
        error = ("--lacks takes one of %s, not %s"):format(table.concat(known, ", "), values.show(feature)),
      }
    end
  end
  return { subject = { lacking = lacks.of(job.texts, "the user declares that the client lacks %s") } }
end
