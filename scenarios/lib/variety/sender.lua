-- A scripted client that sends variations, and is replaced when one of them has cost it its connection.
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local traffic = require("scenarios.lib.traffic")
local values = require("harness.lua.core.values")

local LENGTH_REQUIRED = 411

---@class Sender
---@field t Context
---@field client Client
---@field options? ClientOptions
---@field is_in_doubt? boolean the latest attempt failed
local Sender = {}
Sender.__index = Sender

---@param t Context
---@param options? ClientOptions
---@return Sender
function Sender.new(t, options)
  return setmetatable({ t = t, client = t:client(options), options = options }, Sender)
end

---@return Client? client nil if the server is gone
function Sender:working_client()
  local t, bend = self.t, { deliberate = true, timeout_ms = traffic.grace_ms(self.t) }
  if self.is_in_doubt and not probes.follow_up(self.client, bend).ok then
    self.client:close()
    self.client = t:client(values.merge(self.options, { handshake = false, fresh = true }))
    local opening = protocol.is_modern(t.revision) and probes.follow_up(self.client)
      or self.client:initialize()
    if not opening.ok then
      return nil
    end
  end
  self.is_in_doubt = false
  return self.client
end

---@param call Call
---@param problem? string|false by default, that it did not succeed
---@return Attempt
function Sender.attempt_of(call, problem)
  if problem == nil then
    problem = not call.ok and call:describe()
  end
  -- Closing the client would change what the call says of itself.
  local lines = call:evidence()
  local function evidence()
    return lines
  end
  return {
    problem = problem or nil,
    cited = { { evidence = evidence } },
    is_silent = call.timed_out ~= nil,
    is_excused = call.status == LENGTH_REQUIRED or probes.is_forbidden(call),
  }
end

---@param try fun(client: Client, group: Variation[], timeout_ms: number): Attempt
---@return Try
function Sender:trying(try)
  return function(group, timeout_ms)
    local client = self:working_client()
    local attempt = client and try(client, group, timeout_ms)
    self.is_in_doubt = not attempt or attempt.problem ~= nil
    return attempt
  end
end

return Sender
