local Protection = require("peers.reference.oauth.protection")
local Resource = require("peers.oauth.resource")
local Visit = require("peers.oauth.visit")
local challenge = require("harness.lua.mcp.oauth.challenge")
local edits = require("peers.reference.faults.edits")
local jwt = require("peers.oauth.jwt")
local oauth = require("peers.reference.faults.oauth")
local scopes = require("peers.oauth.scopes")
local values = require("harness.lua.core.values")

local fault, always, result_of = oauth.server, oauth.always, oauth.result_of

---Edits the refusals of one kind: those for a missing token have the kind "missing".
local function refuses(kind, edit)
  return edits.wrapping(Resource, "refuse", function(original, resource, visit, status, parameters)
    local is_chosen = (parameters.error or "missing") == kind
    return original(resource, visit, is_chosen and edit(parameters, visit) or status, parameters)
  end)
end

local function refuses_with(kind, status)
  return refuses(kind, function()
    return status
  end)
end

local function challenges_with(name, value)
  return edits.wrapping(challenge, "format", function(original, parameters)
    parameters[name] = value
    return original(parameters)
  end)
end

local function publishes(name, value)
  return result_of(Resource, "describe", function(document)
    document[name] = type(value) == "function" and value(document[name]) or value
  end)
end

local function admits(test)
  return edits.wrapping(Resource, "guard", function(original, resource, visit, call)
    visit.is_admitted = test(visit, call) or nil
    return visit.is_admitted or original(resource, visit, call)
  end)
end

local function suffixed(suffix)
  return function(text)
    return text .. suffix
  end
end

local function hides(path)
  return edits.wrapping(Visit, "answer", function(original, visit, status, document)
    return original(visit, visit.path:find(path, 1, true) and 404 or status, document)
  end)
end

local ignores_scopes = always(Protection, "suffices", true)

return {
  fault("framework:followed", "framework")(
    "has a scheme of its own",
    oauth.all(always(challenge, "format", 'Basic realm="mcp"'), hides("resource"), ignores_scopes)
  ),
  fault("metadata:discoverable", "metadata")("points to metadata that is not there", hides("resource")),
  fault("metadata:discoverable", "metadata")(
    "points with a relative URL",
    challenges_with("resource_metadata", "/metadata")
  ),
  fault("metadata:named-in-challenge", "challenge")(
    "points nowhere",
    challenges_with("resource_metadata", nil)
  ),
  fault("metadata:well-formed", "metadata")(
    "describes another resource",
    publishes("resource", suffixed("/other"))
  ),
  fault("metadata:well-formed", "metadata")("lists its scopes as text", publishes("scopes_supported", "mcp")),
  fault("metadata:names-issuer", "metadata")("names no issuer", publishes("authorization_servers", nil)),
  fault("metadata:at-base-url", "base-url")("has no issuer's metadata", hides("authorization-server")),
  fault("metadata:no-offline-access", "metadata")(
    "lists offline_access",
    publishes("scopes_supported", { "mcp", "offline_access" })
  ),
  fault("metadata:no-offline-access", "challenge")(
    "asks for offline_access",
    challenges_with("scope", "mcp offline_access")
  ),
  fault("resource:no-trailing-slash", "metadata")(
    "adds a slash to its identifier",
    publishes("resource", suffixed("/"))
  ),
  fault("challenge:names-scope", "challenge")("names no scope", challenges_with("scope", nil)),
  fault("challenge:on-refusal", "challenge")("has no challenge", always(challenge, "format", false)),
  fault("challenge:on-refusal", "made-up-token")(
    "has the wrong error code",
    challenges_with("error", "invalid_grant")
  ),
  fault("status:fits-cause", "challenge")("forbids a request with no token", refuses_with("missing", 403)),
  fault("status:fits-cause", "challenge")(
    "demands no token",
    admits(function()
      return true
    end)
  ),
  fault("status:fits-cause", "scope")(
    "answers 401 for a scope",
    refuses_with("insufficient_scope", 401),
    { revision = "2025-11-25" }
  ),
  fault("status:invalid-token-401", "made-up-token")(
    "breaks on an invalid token",
    refuses_with("invalid_token", 500)
  ),
  fault("validation:refuses-made-up", "made-up-token")(
    "takes any token",
    admits(function(visit)
      return visit.token
    end)
  ),
  fault("validation:every-request", "session")(
    "lets a session's id stand for the token",
    admits(function(visit)
      return visit.headers["mcp-session-id"]
    end)
  ),
  fault("validation:every-request", "session")(
    "guards only POST",
    admits(function(visit)
      return visit.verb ~= "POST"
    end)
  ),
  fault("validation:signature", "invalid-token")(
    "takes an unsigned token",
    result_of(Protection, "is_authentic", function(_, _, parts)
      return parts.header.alg == "none"
    end)
  ),
  fault("validation:signature", "invalid-token")(
    "takes the key from the token",
    result_of(Protection, "is_authentic", function(_, _, parts)
      return parts.header.jwk and jwt.is_signed_by(parts, parts.header.jwk)
    end)
  ),
  fault("validation:signature", "invalid-token")(
    "looks only at the algorithm",
    result_of(Protection, "is_authentic", function(_, _, parts)
      return parts.header.alg == "RS256" or parts.header.alg == "ES256"
    end)
  ),
  fault("validation:lifetime", "invalid-token")("ignores exp", always(jwt, "is_current", true)),
  fault("validation:issuer", "invalid-token")("ignores iss", always(Protection, "is_from_issuer", true)),
  fault("validation:audience", "invalid-token")(
    "takes any audience",
    always(Protection, "is_named_by", true)
  ),
  fault("validation:audience", "invalid-token")(
    "compares the audience as a prefix",
    result_of(Protection, "is_named_by", function(_, protection, audience)
      return audience:find(protection.endpoint, 1, true) == 1
    end)
  ),
  fault("validation:ignores-query", "invalid-token")(
    "takes a token from the query",
    result_of(Visit, "new", function(visit)
      visit.token = visit.token or visit.target:match("access_token=(.*)")
    end)
  ),
  fault("resource:accepts-upper-case", "audience-case")(
    "compares the audience letter for letter",
    edits.wrapping(Protection, "is_named_by", function(_, protection, audience)
      return audience == protection.endpoint
    end)
  ),
  fault("validation:no-passthrough", "passthrough")(
    "hands its client's token on",
    edits.wrapping(Protection, "call_upstream", function(original, protection, call)
      protection:fetch(call.params.arguments.url, { Authorization = call.headers.authorization })
      original(protection, call)
    end)
  ),
  fault("scope:insufficient-403", "scope")(
    "does not say which scope is lacking",
    refuses("insufficient_scope", function(parameters)
      parameters.scope = nil
    end)
  ),
  fault("scope:challenge-suffices", "scope")(
    "names one lacking scope at a time",
    refuses("insufficient_scope", function(parameters, visit)
      parameters.scope = scopes.without(scopes.split(parameters.scope), scopes.split(visit.grant.scope))[1]
    end)
  ),
  fault("scope:hierarchy", "scope-hierarchy")("compares scopes letter for letter", function()
    Protection.suffices = Resource.suffices
  end),
  fault("scope:enforced", "scope")("ignores scopes", ignores_scopes),
  fault("scope:compared-whole", "scope")(
    "looks for a scope as a substring",
    result_of(Protection, "suffices", function(_, _, grant, needed)
      return #values.filter(needed, function(scope)
        return (grant.scope or ""):find(scope, 1, true)
      end) == #needed
    end)
  ),
  fault("scope:compared-whole", "scope")(
    "is content with one of a tool's scopes",
    result_of(Protection, "suffices", function(_, _, grant)
      return values.has(scopes.split(grant.scope), "test:audit")
    end)
  ),
  fault("validation:every-method", "every-method")(
    "does not guard its resources",
    admits(function(visit)
      return visit.method == "resources/read"
    end)
  ),
  fault("validation:every-method", "every-method")(
    "does not guard its subscriptions",
    admits(function(visit)
      return visit.method == "subscriptions/listen"
    end),
    { revision = "2026-07-28" }
  ),
  fault("validation:every-request", "session")(
    "guards no notification",
    admits(function(visit)
      return visit.method == "notifications/cancelled"
    end)
  ),
  fault("validation:lifetime", "invalid-token")(
    "ignores nbf",
    result_of(jwt, "is_current", function(_, claims)
      return claims.exp > os.time()
    end)
  ),
  fault("validation:signature", "invalid-token")(
    "remembers the signatures that it has verified",
    result_of(Protection, "is_authentic", function(is_authentic, protection, parts)
      protection[parts.signature] = protection[parts.signature] or is_authentic
      return protection[parts.signature]
    end)
  ),
  fault("metadata:names-issuer", "metadata")(
    "names its issuer by the address of the metadata",
    publishes("authorization_servers", function(issuers)
      return { issuers[1] .. "/.well-known/oauth-authorization-server" }
    end)
  ),

  fault(nil, { "metadata", "made-up-token" })(
    "is found by the well-known address alone, and gives no error code",
    oauth.all(challenges_with("resource_metadata", nil), challenges_with("error", nil))
  ),
  fault(nil, { "challenge", "every-method", "made-up-token", "session", "scope" })(
    "lets anyone connect and list",
    admits(function(visit)
      return visit.method ~= "tools/call"
    end)
  ),
}
