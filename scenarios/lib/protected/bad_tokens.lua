-- Tokens that each differ from a valid one in one thing, by the requirement to refuse them.
local Issuer = require("peers.oauth.issuer")
local crypto = require("native.crypto")
local jwt = require("peers.oauth.jwt")
local url = require("harness.lua.core.url")

local bad_tokens = {}

local HOUR_S = 3600
-- RFC 7519 allows a few minutes for the skew of clocks.
local PAST_SKEW_S = 720

---@param token string
---@return string signed its header and claims, each with its dot
---@return string signature
local function split(token)
  return token:match("^([^.]*%.[^.]*%.)(.*)")
end

---@param issuer TrustedIssuer
---@param header table
---@return string token that another key signed
local function by_stranger(issuer, header)
  local stranger = { url = issuer.url, key = crypto.new_key("ES256") }
  header.jwk = header.jwk and jwt.public_key(stranger.key)
  return Issuer.sign(stranger, issuer.claims, header)
end

---@param issuer TrustedIssuer
---@param mint function
---@return table<string, table<string, string>> tokens by their labels
function bad_tokens.plain(issuer, mint)
  local now, kid = os.time(), assert(jwt.public_key(issuer.key)).kid
  local audience = tostring(jwt.audiences(issuer.claims)[1])
  return {
    ["auth:validation:lifetime"] = {
      ["an expired token"] = mint({ iat = now - 2 * HOUR_S, exp = now - HOUR_S }),
    },
    ["auth:validation:issuer"] = { ["another issuer's token"] = mint({ iss = issuer.url .. "/other" }) },
    ["auth:validation:signature"] = {
      ["an unsigned token"] = mint({}, { alg = "none" }),
      ["another token's signature"] = split(mint()) .. select(2, split(mint())),
      ["a token that brings its own key"] = by_stranger(issuer, { kid = kid, jwk = true }),
    },
    ["auth:validation:audience"] = {
      ["a token for another origin"] = mint({ aud = issuer.url .. "/mcp" }),
      ["a token for a longer name"] = mint({ aud = audience .. "-other" }),
      ["a token with no audience"] = mint({ aud = false }),
    },
  }
end

---Those that get past a check which is almost right.
---@param issuer TrustedIssuer
---@param mint function
---@param served string a token that the server has just taken, and may remember
---@return table<string, table<string, string>> tokens by their labels
function bad_tokens.near(issuer, mint, served)
  local now, audience = os.time(), tostring(jwt.audiences(issuer.claims)[1])
  local place, signature = url.parse(audience), select(2, split(served))
  local same_id = mint({ jti = assert(jwt.decode(served)).claims.jti, sub = "mcpspar-stranger" })
  return {
    ["auth:validation:lifetime"] = {
      ["a token that expired 12 minutes ago"] = mint({ iat = now - HOUR_S, exp = now - PAST_SKEW_S }),
      ["a token that is not valid yet"] = mint({ nbf = now + PAST_SKEW_S }),
    },
    ["auth:validation:issuer"] = {
      ["a token of an unrelated issuer"] = mint({ iss = "urn:mcpspar:other" }),
      ["a token with no issuer"] = mint({ iss = false }),
    },
    ["auth:validation:signature"] = {
      ["a served token without its signature"] = (split(served)),
      ["a served token with other claims"] = split(same_id) .. signature,
      ["a served token with a further part"] = served .. ".AAAA",
      ['an unsigned token with the algorithm "None"'] = (split(mint({}, { alg = "None" }))),
      ["a token signed by an unknown key"] = by_stranger(issuer, {}),
      ["a token of another algorithm"] = by_stranger(issuer, { alg = "HS256" }),
    },
    ["auth:validation:audience"] = {
      ["a token for a shorter name"] = mint({ aud = (audience:gsub("[^/]/?$", "")) }),
      ["a token for a list of others"] = mint({ aud = { "urn:mcpspar:one", "urn:mcpspar:other" } }),
      ["a token for another path"] = place and #place.path > 1 and mint({
        aud = place.origin .. "/other-mcpspar",
      }) or nil,
    },
  }
end

return bad_tokens
