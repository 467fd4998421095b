-- The "server.token" job, for --issuer: finds the claims of a token that the server under test will take.
local Context = require("harness.lua.scenario.context")
local Issuer = require("peers.oauth.issuer")
local Prober = require("peers.oauth.prober")
local Recorder = require("harness.lua.trace.recorder")
local coroutines = require("harness.lua.core.coroutines")
local lookup = require("peers.oauth.lookup")
local protocol = require("harness.lua.mcp.protocol")
local scopes = require("peers.oauth.scopes")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

-- The one token has to outlast the run.
local LIFETIME_S = 12 * 3600

---The issuer that the server under test was told to trust.
---@class TrustedIssuer
---@field url string
---@field key string in PEM
---@field claims table those of a valid token; before this job, those that the user chose

---@param t Context
---@return table claims
local function find_claims(t)
  local issuer, prober = assert(t.job.issuer), Prober.outside(t)
  local refusal = prober:refusals()[1]
  if not refusal then
    prober = Prober.outside(t, protocol.LEGACY)
    refusal = prober:refusals()[1]
  end
  local metadata = lookup.resource_metadata(prober, refusal).document
  local named = scopes.split(values.get(refusal, "challenge", "scope"))
  local usual = { aud = t.job.url, scope = scopes.join(scopes.union(named, scopes.supported_by(metadata))) }
  local published = values.merge(usual, { aud = values.get(metadata, "resource") }, issuer.claims)
  local answer = refusal and prober:bearing(refusal.probe, Issuer.sign(issuer, published), "a valid token")
  if answer and answer.status == 401 then
    -- Metadata that names the wrong resource is for a scenario to report, and must not keep it out.
    return values.merge(usual, issuer.claims)
  end
  -- Some servers name their scopes only to a token that lacks them.
  local lacking = scopes.split(values.get(answer, "challenge", "scope"))
  return values.merge(
    published,
    { scope = scopes.join(scopes.union(scopes.split(usual.scope), lacking)) },
    issuer.claims
  )
end

---Replicas that each take their own address for the resource need a token that names them all.
---@param job Job
---@param audience any that of the first
---@return string[]?
local function audiences_of_replicas(job, audience)
  local own, all = assert(url.split(job.url)).origin, {}
  if type(audience) == "string" and values.get(url.split(audience), "origin") == own then
    for i, address in ipairs(job.urls or {}) do
      all[i] = assert(url.split(address)).origin .. audience:sub(#own + 1)
    end
  end
  return all[2] and all or nil
end

---@param job Job
---@return table
return function(job)
  local recorder = Recorder.new({ revision = protocol.MODERN, job = job })
  local claims
  local ok, failure = coroutines.run(function()
    claims = find_claims(Context.new(job, recorder, protocol.MODERN, "http"))
  end)
  if not ok then
    return { error = recorder.redactor:scrub(failure.message or failure.stop.reason) }
  end
  local token = Issuer.sign(
    assert(job.issuer),
    values.merge({ exp = os.time() + LIFETIME_S }, claims, { aud = audiences_of_replicas(job, claims.aud) })
  )
  return { claims = claims, header = "Authorization: Bearer " .. token }
end
