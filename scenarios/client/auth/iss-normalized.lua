local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The code comes back with an iss that only normalizes to the issuer",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:iss:compared-exactly" },
  cases = {
    ["trailing-slash"] = { from = "$", to = "/", official = { "auth/iss-normalized" } },
    ["upper-case"] = { from = "^http", to = "HTTP" },
    ["percent-encoded"] = { path = "/tenant", from = "t$", to = "%%74" },
  },
  run = function(t, case)
    local function respell(response)
      response.iss = response.iss:gsub(case.from, case.to)
    end
    local control = { path = case.path }
    local bent = values.merge(control, { redirect = respell })
    local flow = oauth.refusal(t, "authorize", { issuer = bent }, { issuer = control })

    oauth.stays_away(t:check("auth:iss:compared-exactly"), flow, "token")
  end,
}
