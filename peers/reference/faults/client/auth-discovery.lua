local Agent = require("peers.reference.oauth.agent")
local challenge = require("harness.lua.mcp.oauth.challenge")
local discovery = require("peers.reference.oauth.discovery")
local edits = require("peers.reference.faults.edits")
local layer = require("peers.reference.layers.authorization")
local oauth = require("peers.reference.faults.oauth")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")

local fault, always, result_of = oauth.client, oauth.always, oauth.result_of
local OLDEST = "2025-03-26"

local function reversed(list)
  local turned = {}
  for i, item in ipairs(list) do
    turned[#list + 1 - i] = item
  end
  return turned
end

local function finds_pointer(pattern)
  return edits.wrapping(challenge, "parse", function(_, header)
    return { resource_metadata = (header or ""):match(pattern) }
  end)
end

return {
  fault("challenge:understood", "code-flow")(
    "takes a 401 for a plain failure",
    always(layer, "challenge_of", nil)
  ),
  fault("challenge:understood", "challenge-spelling/after-another")(
    "reads only the first challenge",
    finds_pointer('^Bearer resource_metadata="([^"]*)"')
  ),
  fault("challenge:understood", "challenge-spelling/case-and-spaces")(
    "knows one spelling of the parameter",
    finds_pointer('resource_metadata="([^"]*)"')
  ),
  fault("discovery:uses-resource-metadata", "code-flow")(
    "takes the server for its own issuer",
    edits.wrapping(discovery, "find", function(_, agent)
      return discovery.at_base_url(agent)
    end)
  ),
  fault("discovery:follows-challenge", "challenge-pointer")(
    "tries the well-known address before the given one",
    result_of(discovery, "resource_places", function(places, agent)
      table.insert(places, 1, resource_urls.of_resource_metadata(agent.endpoint)[1])
    end)
  ),
  fault("discovery:well-known-order", "discovery/openid")(
    "tries the root first",
    result_of(discovery, "resource_places", reversed)
  ),
  fault("discovery:well-known-order", "discovery/root-and-tenant")(
    "never tries the root",
    result_of(discovery, "resource_places", function(places)
      return { places[1] }
    end)
  ),
  fault("discovery:resource-must-match", "resource-mismatch/other-origin")(
    "takes any resource metadata",
    always(discovery, "is_about_server", true)
  ),
  fault("discovery:resource-must-match", "resource-mismatch/path-prefix")(
    "compares the resource as a prefix",
    edits.wrapping(discovery, "is_about_server", function(_, agent, metadata)
      return agent.endpoint:find(metadata.resource, 1, true) == 1
    end)
  ),
  fault("discovery:reads-issuer-metadata", "discovery/openid")(
    "knows no OpenID discovery",
    result_of(discovery, "issuer_places", function(places)
      return { places[1] }
    end)
  ),
  fault("discovery:reads-issuer-metadata", "base-url/metadata")(
    "reads the metadata, and uses the default endpoints",
    result_of(discovery, "at_base_url", function(found)
      found.issuer = discovery.default_endpoints(found.issuer.issuer)
    end),
    { revision = OLDEST }
  ),
  fault("discovery:issuer-url-order", "discovery/openid-appended")(
    "tries OpenID's addresses first",
    result_of(discovery, "issuer_places", reversed)
  ),
  fault("discovery:issuer-must-match", "issuer-mismatch/other-origin")(
    "takes any issuer's metadata",
    always(discovery, "is_about_issuer", true)
  ),
  fault("discovery:issuer-must-match", "issuer-mismatch/other-path")(
    "compares only the issuer's origin",
    edits.wrapping(discovery, "is_about_issuer", function(_, metadata, issuer)
      return (url.parse(metadata.issuer) or {}).origin == url.parse(issuer).origin
    end)
  ),
  fault("discovery:base-url", "base-url/metadata")(
    "keeps the endpoint's path",
    result_of(discovery, "issuer_places", function(places)
      return { places[1] .. "/mcp" }
    end)
  ),
  fault("discovery:default-endpoints", "base-url/defaults")(
    "has other default endpoints",
    edits.wrapping(discovery, "default_endpoints", function(original, base)
      return original(base .. "/oauth")
    end)
  ),
  fault("discovery:version-header", "base-url/metadata")(
    "sends no version",
    always(discovery, "headers", {})
  ),
  fault("pkce:support-verified", "no-pkce-support")(
    "takes PKCE for granted",
    always(discovery, "supports_pkce", true)
  ),
  fault("resource:accepts-upper-case", "resource-spelling/upper-case")(
    "compares the resource letter for letter",
    edits.wrapping(discovery, "is_about_server", function(_, agent, metadata)
      return metadata.resource == agent.endpoint
    end)
  ),

  fault(nil, { "discovery", "code-flow" })(
    "tries further addresses for the issuer's metadata",
    result_of(discovery, "issuer_places", function(places, issuer)
      table.insert(places, 2, issuer .. "/.well-known/other")
    end)
  ),
  fault(nil, "challenge-pointer")(
    "looks for resource metadata before it is challenged",
    result_of(Agent, "new", function(agent)
      agent:fetch(resource_urls.of_resource_metadata(agent.endpoint)[1], {})
    end),
    { revision = "2025-11-25" }
  ),
  fault(nil, "resource-spelling")(
    "names the server by its own URL",
    edits.wrapping(Agent, "target", function(_, agent)
      return agent.endpoint
    end)
  ),
}
