-- Two callers that a server can tell apart.
local protected = require("scenarios.lib.protected")
local values = require("harness.lua.core.values")

local principals = {}

local STRANGER = { sub = "mcpspar-stranger", client_id = "mcpspar-stranger" }

---@param header string
---@return boolean
local function is_credential(header)
  return header:lower():find("^authorization:") ~= nil
end

---Any header of the user's may be a key by which the server knows its caller.
---@param t Context
---@return boolean
function principals.may_be_known(t)
  return values.get(t.job.headers, 1) ~= nil
end

---With the run's own credentials, one stranger has none, and the run's issuer vouches for another.
---Otherwise the fixture test_private_task stands for a server that takes any two bearer tokens as two callers.
---@param t Context
---@return string fixture
---@return string[]? owner headers
---@return string[][] strangers the headers of each
function principals.cast(t)
  local anonymous = values.filter(t.job.headers or {}, function(header)
    return not is_credential(header)
  end)
  local function bearing(token)
    return { "Authorization: Bearer " .. token, table.unpack(anonymous) }
  end
  if values.filter(t.job.headers or {}, is_credential)[1] then
    local other = t.job.issuer and bearing(protected.minter(t)(STRANGER))
    return t:fixture("slow_compute"), t.job.headers, { anonymous, other }
  end
  return t:fixture("test_private_task"), bearing("test-owner"), { bearing("test-stranger"), anonymous }
end

return principals
