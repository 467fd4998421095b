local lookup = require("peers.oauth.lookup")
local protected = require("scenarios.lib.protected")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local scopes = require("peers.oauth.scopes")
local url = require("harness.lua.core.url")

---The server may go by another name of loopback, or by an origin that the user has vouched for.
---@param job Job
---@param resource any
---@return boolean
local function is_this_server(job, resource)
  local named, own = url.parse(resource), assert(url.parse(job.url))
  if not named or resource:find("#", 1, true) then
    return false
  end
  local is_same_port = named.origin:match(":%d*$") == own.origin:match(":%d*$")
  local is_alias = url.is_loopback(resource) and url.is_loopback(job.url) and is_same_port
  return (is_alias or lookup.is_allowed(job, named.origin))
    and resource_urls.covers(resource, named.origin .. own.path)
end

---@param list any
---@param is_member fun(item: any): any
---@return boolean
local function is_list_of(list, is_member)
  return json.type(list) == "array" and #values.filter(list, is_member) == #list
end

---@param item any
---@return boolean
local function is_text(item)
  return type(item) == "string"
end

---RFC 8414 gives an identifier no query or fragment, and has a client add the well-known part itself.
---@param item any
---@return any
local function is_issuer(item)
  return url.parse(item) and not item:find("[?#]") and not item:find("/.well-known/", 1, true)
end

---@param t Context
---@param answer Fetched
---@param document table
local function judge(t, answer, document)
  local resource, issuers = document.resource, document.authorization_servers
  local check = t:check("auth:metadata:well-formed", answer)
    :equal(answer.channel.server.media_type, "application/json", "the media type")
    :value(is_this_server(t.job, resource), "a URL for " .. t.job.url, "resource", resource)
  for _, name in ipairs({ "scopes_supported", "bearer_methods_supported" }) do
    check:value(
      document[name] == nil or is_list_of(document[name], is_text),
      "a list of strings",
      name,
      document[name]
    )
  end
  t:check("auth:metadata:names-issuer", answer):value(
    is_list_of(issuers, is_issuer) and issuers[1],
    "a list of one issuer's identifier or more",
    "authorization_servers",
    issuers
  )
  t:check("auth:metadata:no-offline-access", answer):never(scopes.supported_by(document), "offline_access")
  if url.parse(resource) and assert(url.parse(t.job.url)).path:find("[^/]$") then
    t:check("auth:resource:no-trailing-slash", answer)
      :value(resource:sub(-1) ~= "/", "no trailing slash", "resource", resource)
  end
end

return scenario {
  title = "The resource metadata is looked up as a client would",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  checks = {
    "auth:metadata:discoverable",
    "auth:metadata:names-issuer",
    "auth:metadata:no-offline-access",
    "auth:metadata:well-formed",
    "auth:resource:no-trailing-slash",
  },
  run = function(t)
    local prober = protected.prober(t)
    local refusal = prober:refusals()[1]

    local found = lookup.resource_metadata(prober, refusal)
    if found.withheld and not found.document then
      t:skip(("the metadata is on another origin, which needs --allow-origin %s"):format(found.withheld))
    elseif not (refusal or found.document) then
      t:skip(protected.NO_REFUSAL)
    end
    local observed = found.answer
      and ("%s from %s"):format(found.answer:describe(), values.clip(found.answer.url))
    t:check("auth:metadata:discoverable", refusal, found.answer)
      :that(
        found.document,
        "a JSON object, with status 200",
        observed or "the challenge gives no absolute URL"
      )
    if found.document then
      judge(t, assert(found.answer), found.document)
    end
  end,
}
