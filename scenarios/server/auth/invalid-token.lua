local bad_tokens = require("scenarios.lib.protected.bad_tokens")
local further = require("scenarios.lib.further")
local judge_refusal = require("scenarios.lib.protected.refusal")
local protected = require("scenarios.lib.protected")

---@param t Context
---@param prober Prober
---@param probe Probe
---@param all table<string, table<string, string>>
local function try_each(t, prober, probe, all)
  if not protocol.revision(t.revision).resource_indicators then
    all["auth:validation:audience"] = nil
  end
  for _, id in ipairs(values.keys(all)) do
    for _, label in ipairs(values.keys(all[id])) do
      judge_refusal(t, id, prober:bearing(probe, all[id][label], label))
    end
  end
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
    local issuer, valid = assert(t.job.issuer), mint()
    local plain = bad_tokens.plain(issuer, mint)

    for _, refusal in ipairs(refusals) do
      t:control(prober:bearing(refusal.probe, valid, "a valid token"))
      try_each(t, prober, refusal.probe, plain)
      local answer =
        prober:send(refusal.probe, { query = { access_token = mint() }, label = "with no header" })
      protected.check_refused(t, "auth:validation:ignores-query", answer)
    end
    if further.is_due(t) then
      try_each(t, prober, refusals[#refusals].probe, bad_tokens.near(issuer, mint, valid))
    end
  end,
}
