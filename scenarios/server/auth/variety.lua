local forms = require("harness.lua.mcp.variations.oauth")
local protected = require("scenarios.lib.protected")
local variations = require("harness.lua.mcp.variations")
local variety = require("scenarios.lib.variety")

return scenario {
  title = "A valid token is borne in every legal form",
  since = "2025-03-26",
  transport = "http",
  needs = { "oauth" },
  added = 3,
  circumstances = false,
  checks = variety.checks({ "token" }),
  run = function(t)
    local prober, refusals = protected.probe(t)
    local issuer, given = t.job.issuer, (prober.authorization or ""):match("^Bearer (.*)")
    local mint = (issuer or not given) and protected.minter(t)
    local all = values.filter(forms.of_token(issuer and issuer.claims or {}), function(variation)
      return mint or variation.path[1] == "scheme"
    end)
    local function try(group)
      local form = variations.apply({ scheme = "Bearer " }, group)
      local header = form.scheme .. (mint and mint(form.claims) or given)
      local answer = prober:send(refusals[1].probe, { authorization = header, label = "with a valid token" })
      return { problem = not answer.ok and answer:describe() or nil, cited = { answer } }
    end

    variety.control(t, "a token", try)
    variety.try(t, "a token", all, try)
  end,
}
