local Flow = require("peers.oauth.flow")
local automated = require("scenarios.lib.automated")
local oauth = require("scenarios.lib.oauth")
local scopes = require("peers.oauth.scopes")
local work = require("scenarios.lib.work")

local AGAIN = "auth:renewal:works-again"

-- Each is a part of the one before it, and yet another scope.
local SCOPES = { "files.readwrite.all", "files.readwrite", "files.read" }

-- A form, and Basic authentication too, has to encode these.
local ENCODED = "+/&=:%41"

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
    "auth:scope:follows-challenge",
    "auth:refresh:keeps-token",
    "auth:refresh:refusal-reauthorizes",
    "auth:step-up:keeps-scopes",
    "auth:step-up:keeps-scopes-unprompted",
  },
  cases = {
    rotated = {
      title = "Each refresh brings a new refresh token",
      method = "client_secret_post",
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
      method = "client_secret_basic",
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
        local has_kept_once = values.has(scopes.split(visits[#visits - 1].params.scope), SCOPES[1])
        for _, id in
          ipairs(
            has_kept_once and { "auth:step-up:keeps-scopes", "auth:step-up:keeps-scopes-unprompted" } or {}
          )
        do
          t:check(id, flow):value(
            not scopes.without({ SCOPES[1], SCOPES[2] }, scopes.split(sent))[1],
            ("%s and %s as well"):format(SCOPES[1], SCOPES[2]),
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
      return case.steps_up and round > 0 and SCOPES[round + 1] or nil
    end
    local function tokens(response)
      response.refresh_token = not (case.keeps_token and round > 0) and response.refresh_token .. ENCODED
        or nil
    end
    local function registration(client)
      client.client_secret = client.client_secret and client.client_secret .. ENCODED
    end
    -- Whether a client asks for the scope that the first challenge names is for another scenario to say.
    local resource = { scope = case.steps_up and SCOPES[1] or nil, needs = needs }
    local issuer = { tokens = tokens, registration = registration, methods = case.method and { case.method } }
    local flow = Flow.new(t, { issuer = issuer, resource = resource })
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
    local again = flow:visits("authorize")[2]
    if case.steps_up and again then
      local sent = again.params.scope
      t:check("auth:scope:follows-challenge", again)
        :value(values.has(scopes.split(sent), SCOPES[2]), SCOPES[2], "scope", sent)
    end
    if case.refuses then
      demand_refresh(t, flow)
      t:check("auth:refresh:refusal-reauthorizes", flow):succeeded(first, "a call after invalid_grant")
      return
    elseif not first.ok then
      oauth.audit(t, flow)
      t:skip("needs a client that renews its token once; the call ended in " .. first:describe())
    end
    if not t:check(AGAIN, flow):succeeded(renew(), "the call that needs a second renewal").broken then
      case.judge(t, flow)
    end
    connection:close()
    oauth.audit(t, flow)
  end,
}
