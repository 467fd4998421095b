-- Two callers that a server can tell apart.
local values = require("harness.runtime.values")

local principals = {}

---@param header string
---@return boolean
local function is_credential(header)
  return header:lower():find("^authorization:") ~= nil
end

---@param t Context
---@return boolean
function principals.has_credentials(t)
  return values.filter(t.job.headers or {}, is_credential)[1] ~= nil
end

---With the run's own credentials, the stranger has none. Otherwise the fixture test_private_task stands
---for a server that takes any two bearer tokens as two callers.
---@param t Context
---@return string fixture
---@return string[]? owner headers
---@return string[][] strangers the headers of each
function principals.cast(t)
  local anonymous = values.filter(t.job.headers or {}, function(header)
    return not is_credential(header)
  end)
  if principals.has_credentials(t) then
    return t:fixture("slow_compute"), t.job.headers, { anonymous }
  end
  return t:fixture("test_private_task"),
    { "Authorization: Bearer test-owner", table.unpack(anonymous) },
    { { "Authorization: Bearer test-stranger", table.unpack(anonymous) }, anonymous }
end

return principals
