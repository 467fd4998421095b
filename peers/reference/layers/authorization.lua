-- Bears the token on every request, and when one is challenged, authorizes and tries it again.
local Agent = require("peers.reference.oauth.agent")
local caching = require("peers.reference.layers.caching")
local challenge = require("harness.lua.mcp.oauth.challenge")
local values = require("harness.lua.core.values")

---The `credentials` of the driver's connect command (docs/drivers.md).
---@class Credentials
---@field grant "authorization_code"|"client_credentials"|"enterprise"
---@field redirect_uri? string
---@field client_metadata_url? string
---@field client_id? string
---@field client_secret? string
---@field issuer? string
---@field private_key_pem? string
---@field signing_algorithm? string
---@field idp_client_id? string
---@field idp_id_token? string
---@field idp_issuer? string
---@field idp_token_endpoint? string

---@class AuthorizationLayer: Layer
local layer = {
  rank = 90,
  most_authorizations = 2,
  features = {
    "oauth",
    "oauth-pre-registered",
    "oauth-client-metadata",
    "oauth-client-secret",
    "oauth-private-key-jwt",
    "oauth-enterprise",
    "oauth-issuer-binding",
    "oauth-callback",
  },
}

---@param call? Call
---@return table<string, string>? parameters nil unless authorizing could help
function layer.challenge_of(call)
  local status = call and call.status
  local parameters = call and challenge.parse(call.headers["www-authenticate"])
  if status == 401 then
    return parameters or {}
  end
  return status == 403 and values.get(parameters, "error") == "insufficient_scope" and parameters or nil
end

---@param application Application
---@param attempt fun(): Report, Call?
---@return Report
local function authorized(application, attempt)
  local state = application.state[layer]
  local report, call = attempt()
  for _ = 1, state and layer.most_authorizations or 0 do
    local challenged = report.error and layer.challenge_of(call)
    if not challenged then
      break
    end
    state.agent.revision = application.client.revision
    local ok, failure = pcall(state.agent.authorize, state.agent, challenged)
    if not ok then
      return { error = { message = values.get(failure, "refusal") or error(failure, 0) } }
    end
    caching.forget(application)
    report, call = attempt()
  end
  return report
end

---@param application Application
---@param proceed fun(): Report
---@return Report
function layer.connect(application, proceed)
  local settings = application.settings
  local fields =
    { recorder = application.client.recorder, endpoint = settings.url, credentials = settings.credentials }
  local state = settings.credentials and { agent = Agent.new(fields) }
  application.state[layer] = state
  return authorized(application, function()
    return proceed(), state and state.latest
  end)
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  return authorized(application, function()
    return proceed(command), application.calls[command.id]
  end)
end

---@param application Application
---@param proceed function
---@param message table
---@param bend? Bend
---@return Call
function layer.transmit(application, proceed, message, bend)
  local state = application.state[layer]
  if not state then
    return proceed(message, bend)
  end
  state.latest = proceed(message, state.agent:present(bend or {}))
  return state.latest
end

return layer
