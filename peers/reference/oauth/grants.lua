-- The ways in which the reference client earns a token. Each gives the form for the token endpoint.
local jwt = require("peers.oauth.jwt")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local TOKEN_TYPE = "urn:ietf:params:oauth:token-type:"

local grants = {}

---Plays the user and the browser.
---@param agent Agent
---@param query table<string, string>
---@return table<string, string> response the parameters of the redirect
function grants.browse(agent, query)
  local fetched = agent:fetch(url.with_query(agent.issuer.authorization_endpoint, query), {})
  return url.query_of(agent:demand(fetched.headers.location, "authorization met with " .. fetched:describe()))
end

---@param agent Agent
---@param response table<string, string>
---@return boolean
function grants.is_from_issuer(agent, response)
  if response.iss then
    return response.iss == agent.issuer.issuer
  end
  return agent.issuer.authorization_response_iss_parameter_supported ~= true
end

---@param query table<string, string>
---@param response table<string, string>
---@return boolean
function grants.has_state(query, response)
  return response.state == query.state
end

---@param agent Agent
---@param scope? string
---@return table<string, string>
function grants.authorization_code(agent, scope)
  local verifier = jwt.nonce()
  local query = {
    response_type = "code",
    client_id = agent:client().client_id,
    redirect_uri = agent.credentials.redirect_uri,
    code_challenge = jwt.digest(verifier),
    code_challenge_method = "S256",
    state = jwt.nonce(),
    resource = agent:target(),
    scope = scope,
  }
  local response = grants.browse(agent, query)
  agent:demand(grants.is_from_issuer(agent, response), "the authorization response is another issuer's")
  agent:demand(grants.has_state(query, response), "the authorization response has another state")
  agent:demand(
    response.code,
    ("authorization failed: %s (%s)"):format(response.error, response.error_description)
  )
  return {
    grant_type = "authorization_code",
    code = response.code,
    code_verifier = verifier,
    redirect_uri = query.redirect_uri,
  }
end

---@param _ Agent
---@param scope? string
---@return table<string, string>
function grants.client_credentials(_, scope)
  return { grant_type = "client_credentials", scope = scope }
end

---Exchanges the user's identity for a grant at the enterprise's identity provider.
---@param agent Agent
---@param scope? string
---@return table<string, string>
function grants.enterprise(agent, scope)
  local given = agent.credentials
  local exchanged = agent:post(given.idp_token_endpoint, {
    grant_type = "urn:ietf:params:oauth:grant-type:token-exchange",
    requested_token_type = TOKEN_TYPE .. "id-jag",
    subject_token = given.idp_id_token,
    subject_token_type = TOKEN_TYPE .. "id_token",
    client_id = given.idp_client_id,
    audience = agent.issuer.issuer,
    resource = agent:target(),
    scope = scope,
  })
  local grant =
    agent:demand(values.get(exchanged.value, "access_token"), "the identity provider gave no grant")
  return { grant_type = "urn:ietf:params:oauth:grant-type:jwt-bearer", assertion = grant, scope = scope }
end

return grants
