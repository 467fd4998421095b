-- How the reference client finds a server's authorization server, and what it holds the documents to.
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

---@class Discovered
---@field resource table the server's metadata
---@field issuer table the authorization server's

local discovery = {}

---@param agent Agent
---@param places string[]
---@return table? document
local function first_document(agent, places)
  for _, place in ipairs(places) do
    local fetched = agent:fetch(place, { headers = discovery.headers(agent) })
    if fetched.ok and values.is_object(fetched.value) then
      return fetched.value
    end
  end
end

---@param agent Agent
---@return Headers
function discovery.headers(agent)
  return { Accept = "application/json", ["MCP-Protocol-Version"] = agent.revision }
end

---@param agent Agent
---@param challenged table<string, string>
---@return string[]
function discovery.resource_places(agent, challenged)
  return challenged.resource_metadata and { challenged.resource_metadata }
    or resource_urls.of_resource_metadata(agent.endpoint)
end

---@param issuer string
---@return string[]
function discovery.issuer_places(issuer)
  return resource_urls.of_issuer_metadata(issuer)
end

---@param agent Agent
---@param metadata table
---@return boolean
function discovery.is_about_server(agent, metadata)
  return resource_urls.covers(metadata.resource, agent.endpoint)
end

---@param metadata table
---@param issuer string
---@return boolean
function discovery.is_about_issuer(metadata, issuer)
  return metadata.issuer == issuer
end

---@param metadata table
---@return boolean
function discovery.supports_pkce(metadata)
  return values.has(metadata.code_challenge_methods_supported, "S256")
end

---@param base string
---@return table metadata what 2025-03-26 takes for granted of a server that publishes none
function discovery.default_endpoints(base)
  return {
    issuer = base,
    authorization_endpoint = base .. "/authorize",
    token_endpoint = base .. "/token",
    registration_endpoint = base .. "/register",
  }
end

---In 2025-03-26 a server has no resource metadata, and is its own authorization server.
---@param agent Agent
---@return Discovered
function discovery.at_base_url(agent)
  local base = assert(url.parse(agent.endpoint)).origin
  local metadata = first_document(agent, { discovery.issuer_places(base)[1] })
  return { resource = { resource = agent.endpoint }, issuer = metadata or discovery.default_endpoints(base) }
end

---@param agent Agent
---@param challenged table<string, string>
---@return Discovered
function discovery.find(agent, challenged)
  local resource = first_document(agent, discovery.resource_places(agent, challenged))
  if not resource then
    return discovery.at_base_url(agent)
  end
  local issuer = values.get(resource, "authorization_servers", 1)
  agent:demand(discovery.is_about_server(agent, resource), "the resource metadata is another server's")
  agent:demand(url.parse(issuer), "the resource metadata names no authorization server")
  local metadata = agent:demand(
    first_document(agent, discovery.issuer_places(issuer)),
    "the authorization server has no metadata"
  )
  agent:demand(discovery.is_about_issuer(metadata, issuer), "the metadata is another authorization server's")
  agent:demand(discovery.supports_pkce(metadata), "the authorization server does not support PKCE")
  return { resource = resource, issuer = metadata }
end

return discovery
