local Agent = require("peers.reference.oauth.agent")
local crypto = require("native.crypto")
local edits = require("peers.reference.faults.edits")
local grants = require("peers.reference.oauth.grants")
local jwt = require("peers.oauth.jwt")
local oauth = require("peers.reference.faults.oauth")
local url = require("harness.lua.core.url")

local fault, always, result_of = oauth.client, oauth.always, oauth.result_of
local authorizes_with, redeems_with = oauth.authorizes_with, oauth.redeems_with

local function targets(respell)
  return result_of(Agent, "target", respell)
end

local function judges_iss(accepts)
  return edits.wrapping(grants, "is_from_issuer", function(original, agent, response)
    return accepts(response.iss, agent.issuer, original(agent, response))
  end)
end

local function asserts(name, value)
  return result_of(Agent, "claims", function(claims)
    claims[name] = value
  end)
end

return {
  fault("pkce:used", "code-flow")("sends no challenge", authorizes_with("code_challenge", nil)),
  fault("pkce:used", "code-flow")(
    "sends another verifier",
    redeems_with("code", "code_verifier", ("v"):rep(43))
  ),
  fault("pkce:used", "step-up")("keeps its verifier", function()
    always(jwt, "nonce", jwt.nonce())()
  end),
  fault("pkce:s256", "code-flow")("uses the plain method", authorizes_with("code_challenge_method", "plain")),
  fault("state:sent", "code-flow")("sends no state", authorizes_with("state", nil)),
  fault("state:verified", "state/longer")("ignores the state", always(grants, "has_state", true)),
  fault("state:verified", "state/missing")(
    "compares the state only if there is one",
    result_of(grants, "has_state", function(_, _, response)
      return response.state == nil
    end)
  ),
  fault("iss:validated", "iss-wrong/other")("ignores iss", always(grants, "is_from_issuer", true)),
  fault("iss:validated", "iss-wrong/missing")(
    "does not miss a promised iss",
    judges_iss(function(iss, _, verdict)
      return verdict or not iss
    end)
  ),
  fault("iss:validated", "iss-wrong/unpromised")(
    "compares only a promised iss",
    judges_iss(function(_, metadata, verdict)
      return verdict or not metadata.authorization_response_iss_parameter_supported
    end)
  ),
  fault("iss:proceeds", "iss-accepted/absent")(
    "demands iss of everyone",
    judges_iss(function(iss, _, verdict)
      return verdict and iss
    end)
  ),
  fault("iss:compared-exactly", "iss-normalized/trailing-slash")(
    "overlooks a trailing slash",
    judges_iss(function(iss, metadata, verdict)
      return verdict or iss == metadata.issuer .. "/"
    end)
  ),
  fault("iss:compared-exactly", "iss-normalized/percent-encoded")(
    "decodes iss twice",
    judges_iss(function(iss, metadata)
      return url.unescape(iss) == metadata.issuer
    end)
  ),
  fault("iss:hides-foreign-error", "iss-error")(
    "looks at the error before the iss",
    result_of(grants, "is_from_issuer", function(_, _, response)
      return response.error ~= nil
    end)
  ),
  fault("resource:sent", "code-flow")("authorizes for no resource", authorizes_with("resource", nil)),
  fault("resource:sent", "code-flow")("redeems for no resource", redeems_with("code", "resource", nil)),
  fault("resource:sent", "refresh/refreshable")(
    "refreshes for no resource",
    redeems_with("refresh", "resource", nil),
    { revision = "2026-07-28" }
  ),
  fault("resource:names-server", "code-flow")(
    "names the issuer as the resource",
    targets(function(_, agent)
      return agent.issuer.issuer
    end)
  ),
  fault("resource:canonical", "code-flow")(
    "keeps a fragment",
    targets(function(resource)
      return resource .. "#top"
    end)
  ),
  fault("resource:canonical", "code-flow")(
    "drops the scheme",
    targets(function(resource)
      return resource:sub(#"http://" + 1)
    end)
  ),
  fault("resource:most-specific", "code-flow")(
    "names only the origin",
    targets(function(resource)
      return url.parse(resource).origin
    end)
  ),
  fault("resource:no-trailing-slash", "resource-spelling/no-path")(
    "adds a slash to a resource with no path",
    targets(function(resource)
      return url.parse(resource).path == "" and resource .. "/"
    end),
    { field_bug = "F32" }
  ),
  fault("token-endpoint:authenticates", "token-endpoint/post")(
    "always uses Basic",
    result_of(Agent, "register", function(client)
      client.token_endpoint_auth_method = "client_secret_basic"
    end)
  ),
  fault("token-endpoint:authenticates", "token-endpoint/basic")(
    "sends its secret twice",
    oauth.token_request(function(form, agent)
      form.client_secret = agent:client().client_secret
    end)
  ),
  fault("token-endpoint:authenticates", "token-endpoint/none")(
    "does not say who it is",
    redeems_with("code", "client_id", nil)
  ),
  fault("client-credentials:secret", "client-secret")(
    "asks for another grant",
    redeems_with("client", "grant_type", "password")
  ),
  fault("client-credentials:signed-jwt", "client-key")("asserts for another audience", asserts("aud", "mcp")),
  fault("client-credentials:signed-jwt", "client-key")("asserts for ever", asserts("exp", nil)),
  fault("client-credentials:signed-jwt", "client-key")(
    "signs with another key",
    result_of(Agent, "new", function(agent)
      agent.credentials.private_key_pem = crypto.new_key("ES256")
    end)
  ),
  fault("enterprise:exchanges-identity", "enterprise")(
    "names no audience",
    redeems_with("exchange", "audience", nil)
  ),
  fault("enterprise:exchanges-identity", "enterprise")(
    "presents the ID token itself",
    result_of(grants, "enterprise", function(form, agent)
      form.assertion = agent.credentials.idp_id_token
    end)
  ),

  fault(nil, "client-key")(
    "asserts for the token endpoint, in a list",
    result_of(Agent, "claims", function(claims, agent)
      claims.aud = { agent.issuer.token_endpoint }
    end)
  ),
  fault(nil, "client-key")(
    "asserts for the issuer's origin with a slash",
    result_of(Agent, "claims", function(claims)
      claims.aud = claims.aud .. "/"
    end)
  ),
  fault(nil, "token-endpoint")(
    "names itself in the body beside Basic",
    oauth.token_request(function(form, agent)
      form.client_id = agent:client().client_id
    end)
  ),
}
