-- What of a recorded message may be expected again.
local Redactor = require("harness.lua.trace.redactor")
local json = require("native.json")
local values = require("harness.lua.core.values")

local expectation = {}

---Members of a result that only mean something to the server that made them, and which later
---requests give back.
expectation.OPAQUE = { "requestState", "nextCursor", "taskId" }

---@param value any
---@return any value without the members that were redacted
local function unmasked(value)
  if json.type(value) ~= "object" and json.type(value) ~= "array" then
    return value
  end
  local kept = setmetatable({}, getmetatable(value))
  for key, member in pairs(value) do
    if not (type(key) == "string" and type(member) == "string" and Redactor.has_mask(member)) then
      kept[key] = unmasked(member)
    end
  end
  return kept
end

---@param body any a result, or params
---@return any body without what may differ from one run to the next
function expectation.stable(body)
  body = unmasked(body)
  if values.is_object(body) then
    body._meta, body.ttlMs, body.serverInfo = nil, nil, nil
    for _, member in ipairs(expectation.OPAQUE) do
      body[member] = nil
    end
  end
  return body
end

---The wording of an error is not compared.
---@param response Message
---@return table
function expectation.of_response(response)
  if response.kind == "error" then
    return { error = { code = values.get(response.error, "code") } }
  end
  return { result = expectation.stable(response.result) }
end

return expectation
