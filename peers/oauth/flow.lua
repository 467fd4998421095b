-- One client's way to a protected server: the peers that it meets, and how far it got with them.
local Issuer = require("peers.oauth.issuer")
local Resource = require("peers.oauth.resource")
local Visit = require("peers.oauth.visit")
local features = require("peers.server.features")
local values = require("harness.lua.core.values")

local MOST_CITED = 10

-- Drivers of the official suite have these built in. Nothing listens at either, and nothing fetches them.
local REDIRECT_URI = "http://localhost:3000/callback"
local CLIENT_METADATA_URL = "https://conformance-test.local/client-metadata.json"

---@class FlowOptions
---@field issuer? IssuerOptions|Issuer one to make, or one to share
---@field resource? table those of ResourceOptions, but for the issuer
---@field server? ServerOptions
---@field credentials? table members for the driver, beside those of the code flow
---@field prepare? fun(flow: Flow) runs once the peers have their addresses

---@class Flow: Outcome
---@field t Context
---@field issuer Issuer the one that the server names at first
---@field issuers Issuer[] all that the client may have met
---@field resource Resource
---@field server Server
---@field credentials Credentials
---@field began integer the last event before it
---@field outcome Command the latest
local Flow = {}
Flow.__index = Flow

Flow.REDIRECT_URI, Flow.CLIENT_METADATA_URL = REDIRECT_URI, CLIENT_METADATA_URL

---@param t Context
---@param options FlowOptions
---@return Flow
function Flow.new(t, options)
  local is_shared = getmetatable(options.issuer) == Issuer
  local issuer = is_shared and options.issuer or Issuer.new(t.recorder, options.issuer) --[[@as Issuer]]
  if not is_shared and not values.get(options.resource, "hosts_issuer") then
    issuer:listen()
  end
  local given = options.credentials or {}
  local usual =
    { grant = "authorization_code", redirect_uri = REDIRECT_URI, client_metadata_url = CLIENT_METADATA_URL }
  -- Some drivers of the official suite call whichever tool is listed first.
  local tools = { test_simple_text = features.fixtures.tools.test_simple_text }
  local server = t:server(values.merge({ tools = tools }, options.server))
  local self = setmetatable({
    t = t,
    issuer = issuer,
    issuers = { issuer },
    server = server,
    resource = Resource.protect(server, values.merge(options.resource, { issuer = issuer })),
    credentials = values.merge(
      not given.grant and usual or nil,
      { issuer = given.client_id and issuer.url },
      given
    ),
    began = t.recorder.seq,
  }, Flow)
  if options.prepare then
    options.prepare(self)
  end
  return self
end

---@param options? IssuerOptions
---@return Issuer other one that listens, and that the server does not name
function Flow:add_issuer(options)
  local issuer = Issuer.new(self.t.recorder, options):listen()
  table.insert(self.issuers, issuer)
  return issuer
end

---@param options IssuerOptions
---@return Issuer tenant another, at a path of the first one's origin
function Flow:add_tenant(options)
  local first = self.issuer
  local tenant = Issuer.new(self.t.recorder, values.merge(options, { path = "/tenant", prefix = "/tenant" }))
  tenant:place(first.origin)
  first.tenant = tenant
  table.insert(self.issuers, tenant)
  return tenant
end

---Has the client connect, list the tools, call one and leave, as far as it will. With the other
---grants, the official suite's drivers go no further than the list.
function Flow:work()
  local connection = self.t.subject:connect(self.server, { credentials = self.credentials })
  self.outcome = connection:request("tools/list")
  if self.outcome.ok and self.credentials.grant == "authorization_code" then
    self.outcome = connection:try("tools/call", { name = "test_simple_text", arguments = {} })
  end
  connection:close()
  self.ok = self:admitted() ~= nil
end

---@param endpoint? string
---@param issuer? Issuer only the visits to this one
---@return Visit[] visits in the order of their arrival
function Flow:visits(endpoint, issuer)
  local all, seen = {}, {}
  for _, peer in ipairs(issuer and { issuer } or { self.resource, table.unpack(self.issuers) }) do
    for _, visit in ipairs(peer.visits) do
      all[#all + 1] = visit.seq > self.began and not seen[visit] and visit or nil
      seen[visit] = true
    end
  end
  table.sort(all, function(a, b)
    return a.seq < b.seq
  end)
  return endpoint and Visit.to(all, endpoint) or all
end

---@param endpoint string
---@return Visit?
function Flow:first(endpoint)
  return self:visits(endpoint)[1]
end

---@param issuer? Issuer by default the resource
---@return string[] paths of all the requests to it
function Flow:paths(issuer)
  local paths = {}
  for _, visit in ipairs(issuer and self:visits(nil, issuer) or self.resource.visits) do
    paths[#paths + 1] = visit.endpoint ~= "mcp" and visit.path or nil
  end
  return paths
end

---@param method? string
---@return Visit? visit the first request that the resource let through
function Flow:admitted(method)
  return values.filter(self:visits("mcp"), function(visit)
    return visit.is_admitted and (method or visit.method) == visit.method
  end)[1]
end

---@return string
function Flow:describe()
  if self.ok then
    return "the client was authorized"
  end
  local visits = self:visits()
  local last = visits[#visits]
  local place = last and ("stopped after %s %s"):format(values.clip(last.verb), values.clip(last.path))
  return ("the client %s (%s)"):format(place or "made no request", self.outcome:describe())
end

---@return Evidence[] evidence the last steps of authorization
function Flow:evidence()
  local steps = values.filter(self:visits(), function(visit)
    return not visit.is_admitted
  end)
  local evidence = {}
  for i = math.max(#steps - MOST_CITED + 1, 1), #steps do
    local lines = steps[i]:evidence()
    table.move(lines, 1, #lines, #evidence + 1, evidence)
  end
  return evidence
end

return Flow
