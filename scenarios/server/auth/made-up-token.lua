local challenge = require("harness.lua.mcp.oauth.challenge")
local further = require("scenarios.lib.further")
local judge_refusal = require("scenarios.lib.protected.refusal")
local jwt = require("peers.oauth.jwt")
local protected = require("scenarios.lib.protected")

-- The last characters of Base64 have bits that count for nothing.
local FROM_END = 8

-- Its parts are no JSON, and then JSON that is no object.
local UNREADABLE = { "abcd.abcd.abcd", "bnVsbA.bnVsbA.abcd" }

---@param token string
---@return string
local function altered(token)
  local at = math.max(#token - FROM_END, 1)
  return token:sub(1, at - 1) .. (token:sub(at, at):lower() == "a" and "b" or "a") .. token:sub(at + 1)
end

return scenario {
  title = "Requests come with tokens that nobody issued",
  since = "2025-03-26",
  transport = "http",
  needs = { "oauth" },
  checks = {
    "auth:challenge:on-refusal",
    "auth:status:invalid-token-401",
    "auth:validation:refuses-made-up",
  },
  run = function(t)
    local prober, refusals = protected.probe(t)

    local valid = challenge.token_in(prober.authorization)
    for _, refusal in ipairs(refusals) do
      judge_refusal(
        t,
        "auth:validation:refuses-made-up",
        prober:bearing(refusal.probe, jwt.nonce(), "a random token")
      )
      if valid then
        local answer = prober:bearing(refusal.probe, altered(valid), "one character of the token changed")
        judge_refusal(t, "auth:validation:refuses-made-up", answer)
      end
    end
    for _, token in ipairs(further.cases(t, UNREADABLE)) do
      local answer = prober:bearing(refusals[#refusals].probe, token, "a token that only looks like a JWT")
      judge_refusal(t, "auth:validation:refuses-made-up", answer)
    end
  end,
}
