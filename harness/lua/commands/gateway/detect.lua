-- Detects what a gateway speaks: as a server with an upstream of both eras, and then which eras it joins.
local GatewayContext = require("harness.lua.commands.gateway.context")
local catalogue = require("harness.lua.rules.catalogue")
local declaration = require("harness.lua.rules.declaration")
local detect_server = require("harness.lua.commands.server.detect")
local errors = require("harness.lua.core.errors")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local ERAS = { "modern", "legacy" }
local PROBE = "test_simple_text"
local PATIENCE_MS = 1000
local LAUNCHERS = { "exec", "env", "sh", "node", "npx", "python", "python3", "uvx" }

---@param t Context
---@param subject? Subject
---@param era string the upstream's
---@return GatewayContext
local function trial(t, subject, era)
  local own = GatewayContext.new(values.merge(t.job, { subject = subject }), t.recorder, protocol.MODERN)
  own:server({ era = era, strict = true })
  return own
end

---@param own GatewayContext
---@param used table<string, true> gets the revisions that the gateway spoke upstream
local function finish(own, used)
  for _, client in ipairs(own.clients) do
    client:end_session()
  end
  own:stop_gateway()
  for _, call in ipairs(own.upstream:received("*")) do
    used[call.message.revision] = true
  end
end

---A gateway may well refuse to start, or to answer, if its upstream is of the wrong era.
---@param own GatewayContext
---@param revision string
---@return boolean whether a client of that revision is shown the upstream's tools
local function reaches_upstream(own, revision)
  local ok, found = errors.try(function()
    return own:find_listed(own:client({ revision = revision }), "tools/list", PROBE, own:scaled(PATIENCE_MS))
  end)
  if not ok and not found.stop then
    errors.raise(found)
  end
  return ok and found ~= nil
end

---@param t Context
---@param subject Subject
---@param used table<string, true>
---@return table<string, table<string, boolean>> joins by the era in front, and the era behind
local function try_eras(t, subject, used)
  local joins = { modern = {}, legacy = {} }
  for _, behind in ipairs(ERAS) do
    local own = trial(t, subject, behind)
    for _, revision in ipairs(subject.revisions) do
      local reached = joins[protocol.revision(revision).era]
      if reached[behind] == nil then
        reached[behind] = reaches_upstream(own, revision)
      end
    end
    finish(own, used)
  end
  return joins
end

---@param subject Subject
---@param transport "http"|"stdio"
---@param used table<string, true>
---@return Subject
local function as_client(subject, transport, used)
  -- What it declares upstream depends on its clients, so it has disclaimed nothing.
  local claimed, features = values.keys(declaration.needs(catalogue.built_in())), {}
  local revisions = values.filter(protocol.REVISIONS, function(revision)
    features[revision] = (used[revision] or subject.features[revision]) and claimed
    return features[revision]
  end)
  return { name = "", version = "", revisions = revisions, transports = { transport }, features = features }
end

---@param job Job
---@return string name of the program that its command runs
local function program_of(job)
  for word in (job.start or table.concat(job.command, " ")):gmatch("%S+") do
    local name = word:match("[^/]*$")
    if not (values.has(LAUNCHERS, name) or word:find("^%-") or word:find("=")) then
      return name
    end
  end
  return ""
end

---@param t Context
---@return Subject
return function(t)
  local own, used = trial(t, nil, "dual"), {}
  own:start_gateway()
  local subject = detect_server(own)
  finish(own, used)
  if subject.locked then
    errors.raise({ message = "the gateway answers only 401; pass credentials with --header" })
  elseif not next(used) then
    local words = "the gateway answers, but sent no request to the server that {upstream%s} stands for"
    errors.raise({ message = words:format(own.upstream_transport == "stdio" and "_command" or "") })
  end
  local joins = try_eras(t, subject, used)
  for revision, features in pairs(subject.features) do
    local era = protocol.revision(revision).era
    local crosses = joins[era][era == "modern" and "legacy" or "modern"]
    -- One that reaches no upstream is tried all the same, and so does not pass.
    features[#features + 1] = (joins[era][era] or not crosses) and "same-era" or nil
    features[#features + 1] = crosses and "across-eras" or nil
    features[#features + 1] = own.upstream_transport .. "-upstream"
  end
  subject.upstream = as_client(subject, own.upstream_transport, used)
  if values.has({ own.upstream.info.name, own.job.url or own.job.command[1] }, subject.name) then
    subject.name, subject.version = program_of(t.job), ""
  end
  return subject
end
