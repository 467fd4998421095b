local Agent = require("peers.reference.oauth.agent")
local HttpLink = require("peers.client.http")
local edits = require("peers.reference.faults.edits")
local layer = require("peers.reference.layers.authorization")
local oauth = require("peers.reference.faults.oauth")
local scopes = require("peers.oauth.scopes")
local values = require("harness.lua.core.values")

local fault, result_of = oauth.client, oauth.result_of
local LEGACY = "2025-11-25"

local function chooses(choose)
  return result_of(Agent, "scopes_for", function(usual, agent, challenged)
    return choose(usual, scopes.supported_by(agent.resource), challenged, agent)
  end)
end

---Edits the Authorization header of each request that has one.
local function bears(edit)
  return edits.wrapping(HttpLink, "send", function(original, link, call, outgoing)
    for _, field in ipairs(outgoing.headers) do
      if field.name == "Authorization" then
        field.value = edit(field.value, outgoing, link.client) or false
      end
    end
    return original(link, call, outgoing)
  end)
end

local function bare_on(verb)
  return bears(function(value, outgoing)
    return outgoing.verb ~= verb and value
  end)
end

local function in_query(name)
  return bears(function(value, _, client)
    client.url = ("%s?%s=%s"):format(client.url:match("^[^?]*"), name, value:sub(#"Bearer " + 1))
    return value
  end)
end

local function presents(header, member)
  return result_of(Agent, "present", function(bend, agent)
    if agent:token() then
      bend.headers[header] = "Bearer " .. agent:account().tokens[member]
    end
  end)
end

local replaces_scopes = chooses(function(_, _, challenged)
  return scopes.split(challenged.scope)
end)

local function shares_tokens()
  local latest
  result_of(Agent, "token", function(token)
    latest = token or latest
    return latest
  end)()
end

return {
  fault("scope:follows-challenge", "scope/challenge-unlisted")(
    "drops the scopes that are not listed",
    chooses(function(usual, listed)
      return scopes.without(usual, scopes.without(usual, listed))
    end)
  ),
  fault("scope:falls-back", "scope/listed")("ignores scopes_supported", replaces_scopes),
  fault("scope:falls-back", "scope/listed-by-issuer")(
    "falls back on the issuer's scopes",
    chooses(function(usual, _, _, agent)
      return usual[1] and usual or scopes.supported_by(agent.issuer)
    end)
  ),
  fault("scope:least-privilege", "scope/challenge-subset")(
    "asks for all that is listed",
    chooses(scopes.union)
  ),
  fault("scope:least-privilege", "offline-access/unlisted")(
    "always asks for offline_access",
    chooses(function(usual)
      return scopes.union(usual, { "offline_access" })
    end),
    { revision = "2026-07-28" }
  ),
  fault("step-up:attempted", "step-up")(
    "takes a 403 for a plain failure",
    edits.wrapping(layer, "challenge_of", function(original, call)
      return call.status ~= 403 and original(call) or nil
    end)
  ),
  fault("step-up:attempted", "step-up")(
    "refreshes its token in place of a step-up",
    result_of(layer, "challenge_of", function(challenged)
      return challenged and values.merge(challenged, { error = "invalid_token" })
    end)
  ),
  fault("step-up:keeps-scopes", "step-up")("replaces its scopes", replaces_scopes, { field_bug = "F31" }),
  fault("step-up:keeps-scopes-unprompted", "step-up")(
    "replaces its scopes",
    replaces_scopes,
    { field_bug = "F31" }
  ),
  fault("step-up:limited", "step-up-limit")("steps up without end", function()
    layer.most_authorizations = math.maxinteger
  end, { field_bug = "F31" }),
  fault("token:bearer-header", "code-flow")(
    "sends the token with no scheme",
    bears(function(value)
      return value:sub(#"Bearer " + 1)
    end)
  ),
  fault("token:on-every-request", "code-flow")(
    "opens its stream with no token",
    bare_on("GET"),
    { revision = LEGACY }
  ),
  fault("token:on-every-request", "code-flow")(
    "leaves with no token",
    bare_on("DELETE"),
    { revision = LEGACY }
  ),
  fault("token:on-every-request", "code-flow")(
    "calls tools with no token",
    bears(function(value, outgoing)
      return not outgoing.body:find("tools/call", 1, true) and value
    end)
  ),
  fault("token:not-in-query", "code-flow")("repeats the token as access_token", in_query("access_token")),
  fault("token:not-in-query", "code-flow")("repeats the token under another name", in_query("t")),
  fault("token:from-own-issuer", "two-servers/own-issuers")("has one token for all servers", shares_tokens),
  fault("resource:names-server", "two-servers/one-issuer")("has one token for all servers", shares_tokens),
  fault("token:from-own-issuer", "code-flow")(
    "presents its refresh token",
    presents("Authorization", "refresh_token")
  ),
  fault("refresh:confidential", "code-flow")(
    "shows the server its refresh token",
    presents("X-Refresh", "refresh_token")
  ),
  fault("token:only-to-resource", "step-up")(
    "bears the token on every request",
    edits.wrapping(Agent, "fetch", function(original, agent, address, options)
      return original(agent, address, options.body and options or agent:present(options))
    end)
  ),
  fault("refresh:not-assumed", "refresh/not-refreshable")(
    "refreshes with no refresh token",
    result_of(Agent, "redeem", function(_, agent)
      local tokens = agent:account().tokens or {}
      tokens.refresh_token = tokens.refresh_token or "undefined"
    end)
  ),
  fault("refresh:not-assumed", "refresh/not-refreshable")(
    "demands a refresh token",
    result_of(Agent, "redeem", function(answer, agent)
      agent:demand(answer.value.refresh_token, "no refresh token")
    end)
  ),
  fault("token:on-every-request", "every-request")(
    "cancels with no token",
    bears(function(value, outgoing)
      return not (outgoing.body or ""):find("notifications/cancelled", 1, true) and value
    end)
  ),
  fault("renewal:limited", "giving-up/token-refused")("gets new tokens without end", function()
    layer.most_authorizations = math.maxinteger
  end),
  fault("token-endpoint:authenticates", "second-round/kept")(
    "does not encode its secret for Basic authentication",
    edits.wrapping(Agent, "escape", function(_, _, text)
      return text
    end)
  ),
  fault("scope:follows-challenge", "second-round/step-up")(
    "takes a part of a scope that it has for that scope",
    chooses(function(usual, _, challenged, agent)
      local held = agent:account().scopes
      return (scopes.join(held) or ""):find(challenged.scope, 1, true) and held or usual
    end)
  ),

  fault(nil, "code-flow")(
    "spells the scheme in lower case",
    bears(function(value)
      return "b" .. value:sub(2)
    end)
  ),
  fault(nil, { "offline-access", "refresh" })(
    "asks for offline_access where it is listed, and never refreshes",
    oauth.all(
      oauth.always(Agent, "refresh", false),
      chooses(function(usual, _, _, agent)
        return values.has(agent.issuer.scopes_supported, "offline_access")
          and scopes.union(usual, { "offline_access" })
      end)
    ),
    { revision = "2026-07-28" }
  ),
}
