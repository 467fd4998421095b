local oauth = require("scenarios.lib.oauth")

-- A name that never resolves. The driver reads the redirect, and does not follow it.
local REMOTE = "https://app.invalid/callback"

return scenario {
  title = "The client is set up with a redirect URI on a remote host",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:registration:web-type" },
  run = function(t)
    local flow = oauth.attempt(t, { credentials = { redirect_uri = REMOTE } })

    local registration = oauth.reached(t, flow, "register")
    if not values.same(registration.params.redirect_uris, { REMOTE }) then
      t:skip("needs a client that can be given its redirect URI")
    end
    -- OpenID Connect takes a registration without the member for a web application's.
    t:check("auth:registration:web-type", registration)
      :equal(registration.params.application_type or "web", "web", "application_type")
  end,
}
