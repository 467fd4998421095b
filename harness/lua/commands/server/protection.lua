-- Detects whether a server demands credentials, and whether by OAuth.
local Prober = require("peers.oauth.prober")
local catalogue = require("harness.lua.rules.catalogue")
local declaration = require("harness.lua.rules.declaration")
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local lookup = require("peers.oauth.lookup")
local protocol = require("harness.lua.mcp.protocol")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

---@param prober Prober
---@return string[] features
local function protection_of(prober)
  if prober.t.job.issuer then
    return { "protected", "oauth" }
  end
  local refusal = prober:refusals()[1]
  local is_oauth = refusal and (refusal.challenge or lookup.resource_metadata(prober, refusal).document)
  return { refusal and "protected", is_oauth and "oauth" or nil }
end

---A server may let anyone connect, and begin to demand credentials with its tools.
---@param prober Prober
---@param subject Subject
---@return boolean
local function guards_listing(prober, subject)
  local revision = prober.client.revision
  local may_be_unlisted = values.get(subject, "capabilities", revision, "tools")
    and not values.get(subject, "fixtures", revision, 1)
  return may_be_unlisted and prober:bare({ method = "tools/list" }).status == 401
end

---One that guards only the calls of its tools refuses nothing that is safe to try, but it has metadata.
---@param prober Prober
---@param subject Subject
---@return boolean
local function guards_calls(prober, subject)
  local has_tools = values.get(subject, "capabilities", prober.client.revision, "tools")
  local resource = has_tools and values.get(lookup.resource_metadata(prober).document, "resource")
  return resource_urls.covers(resource, assert(prober.t.job.url))
end

---A server that lets nobody in has disclaimed nothing, so it is taken to have every revision and
---feature, and all that needs credentials is then not exercised (harness/run/locked.h).
---@param subject Subject
local function lock(subject)
  local claimed = declaration.needs(catalogue.built_in())
  claimed.protected, claimed.oauth = nil, nil
  for _, revision in ipairs(protocol.REVISIONS) do
    subject.features[revision] = values.keys(claimed)
  end
  subject.revisions = json.array({ table.unpack(protocol.REVISIONS) })
  subject.locked = { presumed = { protocol.MODERN, protocol.LEGACY } }
end

---@param t Context
---@param subject Subject as far as it is known
---@param discover Call
---@param hello Call
return function(t, subject, discover, hello)
  if not url.parse(t.job.url) then
    return
  end
  local is_shut = not subject.revisions[1]
  local prober = Prober.outside(t, subject.revisions[1] or discover.status ~= 401 and protocol.LEGACY or nil)
  if is_shut and prober.authorization and (hello.status == 401 or hello.status == 403) then
    local whose = t.job.issuer and "the token that was made for it, as from " .. t.job.issuer.url
      or "the credentials of --header"
    errors.raise({ message = ("the server refuses %s: %s"):format(whose, hello:describe()) })
  end
  local is_locked = is_shut and not prober.authorization and (discover.status == 401 or hello.status == 401)
  if is_locked then
    lock(subject)
  end
  local is_guarded = is_locked or not is_shut and (prober.authorization or guards_listing(prober, subject))
  local protection = is_guarded and protection_of(prober) or {}
  if not (protection[1] or is_shut) and guards_calls(prober, subject) then
    protection = { "protected", "oauth" }
  end
  for _, feature in ipairs(protection) do
    for _, features in pairs(subject.features) do
      table.insert(features, feature)
    end
  end
end
