local Prober = require("peers.oauth.prober")
local protected = require("scenarios.lib.protected")

return scenario {
  title = "A tool that needs test:files:read is called with test:files",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:scope:hierarchy" },
  run = function(t)
    local mint, prober = protected.minter(t), Prober.outside(t)
    local call = { method = "tools/call", params = { name = t:fixture("test_scoped_tool"), arguments = {} } }
    local function with(scope)
      local all = ("%s test:audit %s"):format(assert(t.job.issuer).claims.scope or "", scope)
      return prober:bearing(call, mint({ scope = all:match("%S.*") }), "the scope " .. scope)
    end
    t:control(with("test:files:read"))
    if with("test:mail").ok then
      t:skip("needs a test_scoped_tool that is refused without its scopes")
    end

    t:check("auth:scope:hierarchy"):succeeded(with("test:files"))
  end,
}
