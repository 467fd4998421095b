local Agent = require("peers.reference.oauth.agent")
local discovery = require("peers.reference.oauth.discovery")
local edits = require("peers.reference.faults.edits")
local oauth = require("peers.reference.faults.oauth")

local fault, result_of = oauth.client, oauth.result_of

local function registers_with(name, value)
  return result_of(Agent, "describe", function(metadata)
    metadata[name] = value
  end)
end

local function forgets(member)
  return result_of(Agent, "new", function(agent)
    agent.credentials[member] = nil
  end)
end

local function on_refusal(react)
  return edits.wrapping(Agent, "register", function(original, agent)
    local ok, client = pcall(original, agent)
    return ok and client or react(agent)
  end)
end

local makes_up_id = oauth.always(Agent, "register", { client_id = "made-up" })

return {
  fault("registration:obtains-client-id", "code-flow")("makes up its client ID", makes_up_id),
  fault("registration:dynamic", "code-flow")("never registers", makes_up_id),
  fault("registration:pre-registered", "pre-registered/only-way")(
    "ignores its credentials",
    forgets("client_id")
  ),
  fault("registration:priority", "pre-registered/among-others")("prefers its document", forgets("client_id")),
  fault("registration:priority", "metadata-document")("prefers to register", forgets("client_metadata_url")),
  fault("registration:metadata-document", "metadata-document")(
    "never uses its document",
    forgets("client_metadata_url")
  ),
  fault("registration:checks-support", "code-flow")(
    "uses its document everywhere",
    result_of(discovery, "find", function(found)
      found.issuer.client_id_metadata_document_supported = true
    end)
  ),
  fault("registration:url-id-form", "metadata-document")(
    "drops the path of its document",
    result_of(Agent, "enrol", function(client)
      client.client_id = client.client_id:match("^https://[^/]*")
    end)
  ),
  fault("registration:application-type", "code-flow")(
    "has no application type",
    registers_with("application_type", nil)
  ),
  fault("registration:native-type", "code-flow")("is always web", registers_with("application_type", "web")),
  fault("registration:web-type", "web-application")(
    "is always native",
    registers_with("application_type", "native")
  ),
  fault("registration:survives-refusal", "registration-refused")(
    "registers until it is let in",
    on_refusal(function(agent)
      return agent:register()
    end)
  ),
  fault("registration:survives-refusal", "registration-refused")(
    "goes on unregistered",
    on_refusal(function()
      return { client_id = "undefined" }
    end)
  ),
  fault("registration:reports-refusal", "registration-refused")(
    "does not say what failed",
    on_refusal(function(agent)
      agent:demand(nil, "something went wrong")
    end)
  ),
  fault("binding:credentials-stay-with-issuer", "migration")(
    "keeps one account for all issuers",
    edits.wrapping(Agent, "account", function(original, agent)
      return select(2, next(agent.accounts)) or original(agent)
    end)
  ),
  fault("binding:registers-again", "migration")(
    "discovers only once",
    edits.wrapping(discovery, "find", function(original, agent, challenged)
      return agent.issuer and { resource = agent.resource, issuer = agent.issuer }
        or original(agent, challenged)
    end)
  ),
  fault("binding:reports-mismatch", "foreign-credentials")(
    "tries its credentials at any issuer",
    edits.wrapping(Agent, "enrol", function(original, agent)
      agent.credentials.issuer = agent.issuer.issuer
      return original(agent)
    end)
  ),
  fault("redirect:loopback-or-https", "code-flow")(
    "registers a plain http address",
    registers_with("redirect_uris", { "http://localhost:3000/callback", "http://localhost.invalid/callback" })
  ),
  fault("redirect:registered", "code-flow")(
    "registers another path than it uses",
    registers_with("redirect_uris", { "http://localhost:3000/callback/" })
  ),
  fault("refresh:grant-registered", "refresh/refreshable")(
    "refreshes without having registered for it",
    registers_with("grant_types", { "authorization_code" })
  ),

  fault(nil, { "code-flow", "token-endpoint" })(
    "registers with no port and no method",
    oauth.all(
      registers_with("redirect_uris", { "http://localhost/callback" }),
      registers_with("token_endpoint_auth_method", nil)
    )
  ),
  fault(nil, "registration-refused")(
    "tries a refused registration once more",
    edits.wrapping(Agent, "register", function(original, agent)
      local ok, client = pcall(original, agent)
      return ok and client or original(agent)
    end)
  ),
}
