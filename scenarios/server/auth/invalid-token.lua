local Issuer = require("peers.oauth.issuer")
local crypto = require("native.crypto")
local judge_refusal = require("scenarios.lib.protected.refusal")
local jwt = require("peers.oauth.jwt")
local protected = require("scenarios.lib.protected")

local HOUR_S = 3600

---@param issuer TrustedIssuer
---@param mint function
---@return table<string, table<string, string>> tokens by the requirement to refuse them, and their labels
local function invalid_tokens(issuer, mint)
  local now, own = os.time(), assert(jwt.public_key(issuer.key))
  local stranger = { url = issuer.url, key = crypto.new_key("ES256") }
  local audience = tostring(jwt.audiences(issuer.claims)[1])
  return {
    ["auth:validation:lifetime"] = {
      ["an expired token"] = mint({ iat = now - 2 * HOUR_S, exp = now - HOUR_S }),
    },
    ["auth:validation:issuer"] = { ["another issuer's token"] = mint({ iss = issuer.url .. "/other" }) },
    ["auth:validation:signature"] = {
      ["an unsigned token"] = mint({}, { alg = "none" }),
      ["another token's signature"] = mint():match("^[^.]*%.[^.]*%.") .. mint():match("^[^.]*%.[^.]*%.(.*)"),
      ["a token that brings its own key"] = Issuer.sign(stranger, issuer.claims, {
        kid = own.kid,
        jwk = jwt.public_key(stranger.key),
      }),
    },
    ["auth:validation:audience"] = {
      ["a token for another origin"] = mint({ aud = issuer.url .. "/mcp" }),
      ["a token for a longer name"] = mint({ aud = audience .. "-other" }),
      ["a token with no audience"] = mint({ aud = false }),
    },
  }
end

return scenario {
  title = "Requests come with tokens that each differ from a valid one in one thing",
  since = "2025-03-26",
  transport = "http",
  needs = { "oauth" },
  checks = {
    "auth:challenge:on-refusal",
    "auth:status:invalid-token-401",
    "auth:validation:audience",
    "auth:validation:ignores-query",
    "auth:validation:issuer",
    "auth:validation:lifetime",
    "auth:validation:signature",
  },
  run = function(t)
    local mint = protected.minter(t)
    local prober, refusals = protected.probe(t)
    local all = invalid_tokens(assert(t.job.issuer), mint)
    if not protocol.revision(t.revision).resource_indicators then
      all["auth:validation:audience"] = nil
    end

    for _, refusal in ipairs(refusals) do
      t:control(prober:bearing(refusal.probe, mint(), "a valid token"))
      for _, id in ipairs(values.keys(all)) do
        for _, label in ipairs(values.keys(all[id])) do
          judge_refusal(t, id, prober:bearing(refusal.probe, all[id][label], label))
        end
      end
      local answer =
        prober:send(refusal.probe, { query = { access_token = mint() }, label = "with no header" })
      protected.check_refused(t, "auth:validation:ignores-query", answer)
    end
  end,
}
