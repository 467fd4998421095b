-- Chooses the replica for each HTTP request of a scenario run (docs/replicas.md). A request that brings
-- back state goes to another replica than gave that out. All else goes to the run's own replica, so that
-- a scenario sees one server.
local Route = require("peers.client.route")
local STATE_KINDS = require("peers.client.carried_state")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@type StateKind
local NO_STATE = {
  words = "request",
  id = "replicas:request:any-replica",
  is_lost = function(result)
    return result.isError == true
  end,
}

---@class IssuedState: StateOrigin
---@field kind StateKind
---@field value string
---@field replica integer
---@field latest? integer the replica that it was last sent to
---@field is_local? boolean it has been seen not to carry over

---@class Balancer
---@field urls string[]
---@field home integer the run's own replica
---@field recorder Recorder
---@field issued table<string, IssuedState>
local Balancer = {}
Balancer.__index = Balancer

---@param job Job
---@param recorder Recorder
---@return Balancer? balancer nil unless a scenario is played against several replicas
function Balancer.of(job, recorder)
  local urls, name = job.urls or {}, job.run and job.run.name
  if not (urls[2] and name) then
    return nil
  end
  -- A protected server's metadata and tokens are those of the first URL.
  local home = name:find("^server/auth/") and 1 or values.place_for(name, #urls)
  return setmetatable({ urls = urls, home = home, recorder = recorder, issued = {} }, Balancer)
end

---@param request table
---@return IssuedState?
function Balancer:brought_by(request)
  for _, kind in ipairs(STATE_KINDS) do
    local value = kind.brought(request)
    local issued = type(value) == "string" and self.issued[kind.words .. value]
    if issued then
      return issued
    end
  end
end

---Notes the state that a response gives out.
---@param route Route
---@param response Message
function Balancer:note(route, response)
  for _, kind in ipairs(STATE_KINDS) do
    local value = kind.given(response.body, route.request)
    if type(value) == "string" then
      self.issued[kind.words .. value] = {
        kind = kind,
        value = value,
        replica = route.replica,
        response = response,
        first_result = route.issued and route.issued.first_result or response.body,
      }
    end
  end
end

---@param call Call
---@param outgoing Outgoing
---@return boolean whether another replica might refuse it for more than its state
local function is_for_one_replica(call, outgoing)
  return call.bent ~= nil
    or values.filter(outgoing.headers, function(field)
        return values.has({ "host", "origin" }, field.name:lower())
      end)[1]
      ~= nil
end

---@param call Call
---@param outgoing Outgoing
---@return Route
function Balancer:route(call, outgoing)
  local client, request = call.client, call.sent
  local issued = not client.replica and self:brought_by(request) or nil
  local usual = client.replica or issued and issued.replica or self.home
  local route = Route.new(self, client, request, usual, issued)
  if client.tries_first and request.method and request.id ~= nil then
    -- A second refusal shows that the first was no accident.
    route:try_first({ client.tries_first, client.tries_first }, issued and issued.kind or NO_STATE)
  elseif issued and protocol.is_modern(client.revision) and not issued.is_local then
    local kind = issued.kind
    if (not kind.moves or kind.moves(request)) and not is_for_one_replica(call, outgoing) then
      issued.latest = (issued.latest or usual) % #self.urls + 1
      route:try_first({ issued.latest ~= usual and issued.latest or nil }, kind)
    end
  end
  return route
end

return Balancer
