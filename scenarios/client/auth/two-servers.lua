local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "After one server, the client goes to a second",
  since = "2025-11-25",
  widened = { added = 3, since = "2025-06-18" },
  transport = "http",
  needs = { "oauth" },
  cases = { ["own-issuers"] = {}, ["one-issuer"] = { is_shared = true } },
  run = function(t, case)
    if t.by_hand then
      t:skip("needs two addresses, and a served scenario has one")
    end
    local first = t:control(oauth.play(t))

    t:control(oauth.play(t, { issuer = case.is_shared and first.issuer or nil }))
  end,
}
