-- Which of the scenarios and requirements for clients and servers are for a gateway too.
local values = require("harness.lua.core.values")

local scope = {}

-- A gateway is started for each scenario. So these are the few about what it has to do by itself, whatever
-- the server behind it does.
local AS_SERVER = {
  "server/http/origin",
  "server/jsonrpc/ids",
  "server/jsonrpc/malformed",
  "server/jsonrpc/notifications",
  "server/lifecycle/discover",
  "server/lifecycle/handshake",
  "server/lifecycle/missing-envelope/no-capabilities",
  "server/lifecycle/unknown-method/invented",
  "server/lifecycle/unsupported-version/later/future",
  "server/sessions/ended",
  "server/sessions/ids",
  "server/stdio/shutdown",
}

---Sets `of_gateways` on those scenarios, on what they and a gateway's own check, and on whatever has a rule.
---@param requirements table[] as the "describe" job gives them
---@param scenarios table[] likewise
function scope.mark(requirements, scenarios)
  local checked = {}
  for _, scenario in ipairs(scenarios) do
    scenario.of_gateways = scenario.of_gateways or values.has(AS_SERVER, scenario.name) or nil
    local is_played = scenario.of_gateways or values.has(scenario.roles, "gateway")
    for _, id in ipairs(is_played and scenario.checks or {}) do
      checked[id] = true
    end
  end
  for _, requirement in ipairs(requirements) do
    -- No authorization server takes part.
    local is_watched = requirement.passive and not requirement.id:find("^auth:")
    requirement.of_gateways = checked[requirement.id] or is_watched or nil
  end
end

return scope
