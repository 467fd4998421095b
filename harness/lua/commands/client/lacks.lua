-- The features that a client may lack, and so the requirements that cannot be held against it.
local catalogue = require("harness.lua.rules.catalogue")
local json = require("native.json")
local values = require("harness.lua.core.values")

-- What a client is free not to do, and no driver announces, with the starts of the IDs that are about it.
local OPTIONAL = {
  ["batches"] = { "jsonrpc:batch:well-formed" },
  ["cache"] = { "caching:" },
  ["cancel"] = {
    "cancellation:notice:names-own-request",
    "cancellation:race:",
    "cancellation:response:",
    "cancellation:signal:",
    "legacy-tasks:cancel:by-request",
    "tasks:cancel:",
  },
  ["concurrency"] = { "jsonrpc:request:id-unique", "jsonrpc:response:matched-by-id" },
  ["extensions"] = { "lifecycle:extensions:one-sided", "lifecycle:extensions:prefixed-identifier" },
  ["get-stream"] = { "stream:get:" },
  ["icons"] = { "icons:" },
  ["metadata"] = { "meta:" },
  ["notifications"] = { "jsonrpc:notification:no-id" },
  ["progress"] = { "progress:token:", "progress:report:delivered" },
  ["prompts"] = { "prompts:" },
  ["resources"] = { "resources:" },
  ["resumption"] = { "stream:resume:" },
  ["sampling"] = { "sampling:" },
  ["tasks"] = { "legacy-tasks:" },
  ["tasks-receiver"] = {
    "legacy-tasks:capability:",
    "legacy-tasks:creation:",
    "legacy-tasks:progress:",
    "legacy-tasks:related:",
    "legacy-tasks:state:",
  },
  ["timeouts"] = { "cancellation:initialize:", "cancellation:timeout:" },
  ["validation"] = {
    "schema:composition:",
    "schema:dialect:",
    "schema:reference:unresolved",
    "tools:result:validated",
  },
}

local lacks = {}

---@param requirement Requirement
---@param feature string
---@return boolean
local function is_about(requirement, feature)
  local start = values.filter(OPTIONAL[feature] or {}, function(start)
    return requirement.id:sub(1, #start) == start
  end)[1]
  return values.has(requirement.roles, "client") and (start ~= nil or values.has(requirement.needs, feature))
end

---@return string[] features sorted
function lacks.known()
  local known = values.merge(OPTIONAL)
  for _, requirement in ipairs(catalogue.built_in()) do
    for _, need in ipairs(values.has(requirement.roles, "client") and requirement.needs or {}) do
      known[need] = true
    end
  end
  return values.keys(known)
end

---@param features string[]
---@param reason string with a place for the feature
---@return table[] lacking as harness/results/subject.h has it
function lacks.of(features, reason)
  local lacking = json.array()
  for i, feature in ipairs(features) do
    local ids = json.array()
    for _, requirement in ipairs(catalogue.built_in()) do
      ids[#ids + 1] = is_about(requirement, feature) and requirement.id or nil
    end
    lacking[i] = { reason = reason:format(feature), requirements = ids }
  end
  return lacking
end

return lacks
