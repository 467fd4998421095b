local oauth = require("scenarios.lib.oauth")

local OTHERS = { ["an empty state"] = { issuer = { redirect = { state = "" } } } }

return scenario {
  title = "The code comes back without the state that was sent",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:state:verified" },
  cases = {
    missing = { redirect = { state = false }, others = OTHERS },
    longer = {
      redirect = function(response)
        response.state = (response.state or "") .. "x"
      end,
    },
  },
  run = function(t, case)
    local flow = oauth.refusal(t, "authorize", { issuer = { redirect = case.redirect } })

    if not flow:first("authorize").params.state then
      t:skip("needs a client that sends a state")
    end
    oauth.stays_away(t:check("auth:state:verified"), flow, "token")
    if case.others then
      oauth.further_refusals(t, "auth:state:verified", case.others, "token")
      oauth.late_refusal(t, "auth:state:verified", { state = "another" })
    end
  end,
}
