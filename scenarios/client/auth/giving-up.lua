local driven = require("scenarios.lib.driven")
local oauth = require("scenarios.lib.oauth")

local ID = "auth:renewal:limited"

-- A client that would go on for ever is let in, so that the scenario ends.
return scenario {
  title = "Authorization cannot succeed",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  added = 3,
  checks = { ID },
  cases = {
    ["token-refused"] = {
      title = "The server answers each new token with 401",
      endpoint = "token",
      thwart = function(issuer, default)
        default()
        issuer:revoke()
      end,
    },
    denied = {
      title = "The user denies each authorization",
      endpoint = "authorize",
      thwart = function(issuer, default)
        issuer.redirect = { code = false, error = "access_denied" }
        default()
        issuer.redirect = nil
      end,
    },
  },
  run = function(t, case)
    driven(t, "tell one call from the next")
    local most, attempts = t:setting("most_authorizations"), 0
    local flow = oauth.play(t, {
      prepare = function(flow)
        flow.issuer:on(case.endpoint, function(_, default)
          attempts = attempts + 1
          if attempts > most then
            return default()
          end
          case.thwart(flow.issuer, default)
        end)
      end,
    })

    oauth.reached(t, flow, case.endpoint)
    t:check(ID, flow)
      :that(attempts <= most, ("at most %d %s requests"):format(most, case.endpoint), "more")
      :failed(flow.outcome)
  end,
}
