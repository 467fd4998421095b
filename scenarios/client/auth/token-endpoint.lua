local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The issuer has one method of client authentication",
  since = "2025-11-25",
  widened = { added = 3, since = "2025-06-18" },
  transport = "http",
  needs = { "oauth" },
  cases = {
    basic = { method = "client_secret_basic", official = { "auth/token-endpoint-auth-basic" } },
    post = { method = "client_secret_post", official = { "auth/token-endpoint-auth-post" } },
    none = { method = "none", official = { "auth/token-endpoint-auth-none" } },
  },
  run = function(t, case)
    local flow = oauth.attempt(t, { issuer = { methods = { case.method } } })

    oauth.reached(t, flow, "token")
  end,
}
