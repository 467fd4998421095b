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

---@param t Context
---@param token? string
---@return string[] headers the run's, with that token in place of its own
local function bearing(t, token)
  local headers = values.filter(t.job.headers or {}, function(header)
    return not is_credential(header)
  end)
  headers[#headers + 1] = token and "Authorization: Bearer " .. token
  return headers
end

---@param t Context
---@return string[]? headers of another user, if the run's issuer can vouch for one
function principals.other_user(t)
  return t.job.issuer and bearing(t, protected.minter(t)(STRANGER))
end

---With the run's own credentials, one stranger has none, and the run's issuer vouches for another.
---Otherwise the fixture test_private_task stands for a server that takes any two bearer tokens as two callers.
---@param t Context
---@return string fixture
---@return string[]? owner headers
---@return string[][] strangers the headers of each
function principals.cast(t)
  if values.filter(t.job.headers or {}, is_credential)[1] then
    return t:fixture("slow_compute"), t.job.headers, { bearing(t), principals.other_user(t) }
  end
  return t:fixture("test_private_task"), bearing(t, "test-owner"), { bearing(t, "test-stranger"), bearing(t) }
end

return principals
