local Flow = require("peers.oauth.flow")
local automated = require("scenarios.lib.automated")
local forms = require("harness.lua.mcp.variations.oauth")
local http = require("peers.server.http")
local oauth = require("scenarios.lib.oauth")
local scopes = require("peers.oauth.scopes")
local url = require("harness.lua.core.url")
local variations = require("harness.lua.mcp.variations")
local variety = require("scenarios.lib.variety")

local ENDPOINTS = { "register", "authorize", "token" }

---@param group Variation[]
---@param part string
---@return table
local function settings(group, part)
  return variations.apply({}, variations.of_part(part, group))
end

---@param group Variation[]
---@param part string
---@return fun(document: table)
local function edit(group, part)
  return function(document)
    for _, variation in ipairs(variations.of_part(part, group)) do
      document[variation.path[1]] = variation.value
    end
  end
end

---@param group Variation[]
---@return string
local function scope_in(group)
  return values.get(settings(group, "the challenge"), "scope", "name") or "files"
end

---@param group Variation[]
---@return FlowOptions
local function options_for(group)
  local addresses, media_type =
    settings(group, "the issuer's addresses"), settings(group, "the issuer's answers").type
  local apart
  return {
    resource = {
      scope = scope_in(group),
      -- Only a client that reads the challenge finds it.
      metadata_at = "/oauth/documents/resource.json",
      metadata = edit(group, "the resource's metadata"),
      challenge = function(parameters)
        return forms.challenge(parameters, settings(group, "the challenge"))
      end,
    },
    issuer = {
      path = addresses.path,
      metadata = function(document)
        edit(group, "the issuer's metadata")(document)
        document.token_endpoint = apart or document.token_endpoint
        for _, endpoint in ipairs(ENDPOINTS) do
          local member = addresses[endpoint]
          if member then
            document[member] = document[member] .. "?" .. url.encode_form(forms.QUERY)
          end
        end
      end,
      registration = edit(group, "the registration"),
      redirect = edit(group, "the redirect"),
      tokens = edit(group, "the token response"),
    },
    prepare = function(flow)
      apart = addresses.is_apart and ("http://127.0.0.1:%d/oauth/token"):format(http.listen(flow.issuer, 0))
      for _, endpoint in ipairs({ "metadata", "register", "token" }) do
        flow.issuer:on(endpoint, function(visit, default)
          visit.exchange.headers["Content-Type"] = media_type
          default()
        end)
      end
    end,
  }
end

---@param flow Flow
---@param group Variation[]
---@return string? problem
local function wrong_address(flow, group)
  local addresses = settings(group, "the issuer's addresses")
  for _, endpoint in ipairs(ENDPOINTS) do
    local visit = addresses[endpoint] and flow:first(endpoint)
    if visit and not values.covers(url.query_of(visit.target), forms.QUERY) then
      return "the client asked for " .. values.clip(visit.target, 120)
    end
  end
  local query, lookup = settings(group, "the challenge").query, flow:first("resource-metadata")
  local redemption = addresses.is_apart and flow:first("token")
  if query and lookup and not values.covers(url.query_of(lookup.target), url.query_of(query)) then
    return "the client asked for " .. values.clip(lookup.target, 120)
  elseif redemption and redemption.origin == flow.issuer.origin then
    return "the client asked for a token at the issuer's own origin"
  end
end

return scenario {
  title = "The challenge, the metadata, the registration and the token come in every legal form",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  added = 3,
  checks = variety.checks({ "challenge", "document", "endpoint", "credential" }),
  run = function(t)
    automated(t, "do the same each time")
    local reads_scope
    local function try(group)
      local flow = Flow.new(t, options_for(group))
      flow:work()
      local asked = values.get(flow:first("authorize"), "params", "scope")
      local has_scope = values.has(scopes.split(asked), scope_in(group))
      if reads_scope == nil then
        reads_scope = has_scope
      end
      local problem = wrong_address(flow, group)
        or not flow.ok and flow:describe()
        or not flow.outcome.ok and flow.outcome:describe()
        or reads_scope and not has_scope and "the client asked for the scope " .. values.show(asked)
      -- The audit of a flow that went wrong would report the same fault again.
      if not problem then
        oauth.audit(t, flow)
      end
      return { problem = problem or nil, cited = { flow } }
    end

    variety.control(t, "authorization", try)
    local all = values.join(forms.OF_FLOW, not protocol.is_modern(t.revision) and forms.WITHOUT_REFRESH)
    variety.try(t, "authorization", all, try)
  end,
}
