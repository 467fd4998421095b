-- Clients whose checks of the issuer and the resource are almost right.
local Agent = require("peers.reference.oauth.agent")
local discovery = require("peers.reference.oauth.discovery")
local edits = require("peers.reference.faults.edits")
local grants = require("peers.reference.oauth.grants")
local oauth = require("peers.reference.faults.oauth")
local url = require("harness.lua.core.url")

local fault, result_of = oauth.client, oauth.result_of

return {
  fault("discovery:issuer-must-match", "issuer-mismatch/other-path")(
    "takes metadata that names no issuer",
    result_of(discovery, "is_about_issuer", function(_, metadata, issuer)
      metadata.issuer = metadata.issuer or issuer
      return metadata.issuer == issuer
    end)
  ),
  fault("discovery:resource-must-match", "resource-mismatch/path-prefix")(
    "takes a resource that begins with the server's address",
    result_of(discovery, "is_about_server", function(_, agent, metadata)
      return metadata.resource:find(agent.endpoint, 1, true) == 1
    end)
  ),
  fault("discovery:resource-must-match", "resource-mismatch/path-prefix")(
    "takes any host in the resource of metadata for the root",
    result_of(discovery, "is_about_server", function(is_about, _, metadata)
      return is_about or metadata.resource:find("^http://[^/]+$") ~= nil
    end)
  ),
  fault("pkce:support-verified", "no-pkce-support/oauth")(
    "is content with any list of methods",
    result_of(discovery, "supports_pkce", function(_, metadata)
      return metadata.code_challenge_methods_supported ~= nil
    end)
  ),
  fault("iss:validated", "iss-wrong/other")(
    "looks at iss only in its first authorization",
    result_of(grants, "is_from_issuer", function(_, agent)
      return agent:token() ~= nil
    end)
  ),
  fault("binding:registers-again", "migration")(
    "keeps one account for each origin",
    edits.wrapping(Agent, "account", function(_, agent)
      local name = assert(url.parse(agent.issuer.issuer)).origin
      agent.accounts[name] = agent.accounts[name] or { scopes = {} }
      return agent.accounts[name]
    end)
  ),
}
