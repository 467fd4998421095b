-- Shared by the scenarios that judge a protected server.
local Issuer = require("peers.oauth.issuer")
local Prober = require("peers.oauth.prober")
local calls = require("scenarios.lib.calls")
local values = require("harness.lua.core.values")

local protected = {}

protected.NO_REFUSAL = "needs a request that the server refuses for want of a token; if it guards only some tools, "
  .. "name one that only reads with --call"

---A prober with a session and a tool to call, as far as the run can get in.
---@param t Context
---@return Prober
function protected.prober(t)
  if t.job.subject.locked then
    return Prober.outside(t)
  end
  local client = t:client()
  local prober = Prober.new(t, client)
  prober.call = t:has("tools") and calls.repeatable(t, client)[1] or nil
  return prober
end

---Ends the scenario unless the server refuses something for want of credentials.
---@param t Context
---@return Prober prober
---@return Answer[] refusals each of a request with no token
function protected.probe(t)
  local prober = protected.prober(t)
  local refusals = prober:refusals()
  if not refusals[1] then
    t:skip(protected.NO_REFUSAL)
  end
  return prober, refusals
end

---Ends the scenario unless the server trusts mcpspar's issuer.
---@param t Context
---@return fun(claims?: table, header?: table): string mint makes a valid token, but for what is given
function protected.minter(t)
  local issuer = t.job.issuer or t:skip("needs a server that trusts mcpspar's issuer: see --issuer")
  ---@cast issuer TrustedIssuer
  return function(claims, header)
    return Issuer.sign(issuer, values.merge(issuer.claims, claims), header)
  end
end

---Ends the scenario if the server neither served the request nor refused it.
---@param t Context
---@param id string
---@param answer Answer
function protected.check_refused(t, id, answer)
  if not answer.is_decided then
    t:skip(("a request (%s) met with %s"):format(answer.label, answer:describe()))
  end
  t:check(id, answer):that(not answer.ok, ("a refusal (%s)"):format(answer.label), "it was served")
end

---@param t Context
---@param answer Answer one with status 401
function protected.check_challenged(t, answer)
  t:check("auth:challenge:on-refusal", answer)
    :value(answer.challenge, "a Bearer challenge", "WWW-Authenticate", answer.headers["www-authenticate"])
end

return protected
