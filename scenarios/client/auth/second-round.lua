local Flow = require("peers.oauth.flow")
local automated = require("scenarios.lib.automated")
local scopes = require("peers.oauth.scopes")
local work = require("scenarios.lib.work")

local AGAIN = "auth:renewal:works-again"

---@param flow Flow
---@return Visit[] requests for a token in return for a refresh token
local function refreshes(flow)
  return values.filter(flow:visits("token"), function(visit)
    return visit.params.grant_type == "refresh_token"
  end)
end

---@param t Context
---@param flow Flow
---@return Visit first
---@return Visit? second
local function demand_refresh(t, flow)
  local first, second = table.unpack(refreshes(flow))
  return first or t:skip("needs a client that refreshes its token after a 401"), second
end

return scenario {
  title = "A token has to be renewed twice on one connection",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  added = 3,
  circumstances = false,
  checks = {
    AGAIN,
    "auth:refresh:uses-latest",
    "auth:refresh:keeps-token",
    "auth:refresh:refusal-reauthorizes",
    "auth:step-up:keeps-scopes",
    "auth:step-up:keeps-scopes-unprompted",
  },
  cases = {
    rotated = {
      title = "Each refresh brings a new refresh token",
      judge = function(t, flow)
        local first, second = demand_refresh(t, flow)
        t:check("auth:refresh:uses-latest", flow):that(
          not second or second.params.refresh_token == first.sent.refresh_token,
          "the refresh token of the latest response",
          "the one that it replaced"
        )
      end,
    },
    kept = {
      title = "A refresh brings no new refresh token",
      keeps_token = true,
      judge = function(t, flow)
        local _, second = demand_refresh(t, flow)
        t:check("auth:refresh:keeps-token", flow):that(second, "a second refresh with the same token", "none")
      end,
    },
    refused = {
      title = "The refresh token has expired too",
      refuses = true,
    },
    ["step-up"] = {
      title = "Two calls each need a further scope",
      steps_up = true,
      judge = function(t, flow)
        local visits = flow:visits("authorize")
        local sent = visits[#visits].params.scope
        local has_kept_once = values.has(scopes.split(visits[#visits - 1].params.scope), "round:0")
        for _, id in
          ipairs(
            has_kept_once and { "auth:step-up:keeps-scopes", "auth:step-up:keeps-scopes-unprompted" } or {}
          )
        do
          t:check(id, flow):value(
            not scopes.without({ "round:0", "round:1" }, scopes.split(sent))[1],
            "round:0 and round:1 as well",
            "scope",
            sent
          )
        end
      end,
    },
  },
  run = function(t, case)
    automated(t, "do the same each time")
    local round = 0
    local function needs()
      return case.steps_up and round > 0 and "round:" .. round or nil
    end
    local function tokens(response)
      response.refresh_token = not (case.keeps_token and round > 0) and response.refresh_token or nil
    end
    -- Whether a client asks for the scope that the first challenge names is for another scenario to say.
    local resource = { scope = case.steps_up and "round:0" or nil, needs = needs }
    local flow = Flow.new(t, { issuer = { tokens = tokens }, resource = resource })
    local connection = work.begin(t, flow.server, { credentials = flow.credentials })
    local function renew()
      round = round + 1
      if not case.steps_up then
        flow.issuer:revoke()
      end
      flow.issuer.refresh_tokens = case.refuses and {} or flow.issuer.refresh_tokens
      flow.outcome = work.call(connection)
      return flow.outcome
    end

    local first = renew()
    if case.refuses then
      demand_refresh(t, flow)
      t:check("auth:refresh:refusal-reauthorizes", flow):succeeded(first, "a call after invalid_grant")
      return
    elseif not first.ok then
      t:skip("needs a client that renews its token once; the call ended in " .. first:describe())
    end
    if not t:check(AGAIN, flow):succeeded(renew(), "the call that needs a second renewal").broken then
      case.judge(t, flow)
    end
  end,
}
