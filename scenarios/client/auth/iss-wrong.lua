local oauth = require("scenarios.lib.oauth")

local function lengthen(response)
  response.iss = response.iss .. "/other"
end

local OTHERS = {
  ["an iss that only begins with the issuer"] = { issuer = { redirect = lengthen } },
  ["an empty iss"] = { issuer = { redirect = { iss = "" } } },
}

return scenario {
  title = "The code comes back with another issuer's iss, or without the promised one",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:iss:validated" },
  cases = {
    missing = { is_missing = true, official = { "auth/iss-supported-missing" } },
    other = { others = OTHERS, official = { "auth/iss-wrong-issuer" } },
    unpromised = {
      metadata = { authorization_response_iss_parameter_supported = false },
      official = { "auth/iss-unexpected" },
    },
  },
  run = function(t, case)
    -- Whether a correct iss that was not promised is taken is judged elsewhere.
    local control = { issuer = { metadata = case.metadata, redirect = case.metadata and { iss = false } } }
    local bent = values.merge(control, {
      prepare = function(flow)
        flow.issuer.redirect = { iss = not case.is_missing and flow:add_issuer().url }
      end,
    })
    local flow = oauth.refusal(t, "authorize", bent, control)

    oauth.stays_away(t:check("auth:iss:validated"), flow, "token")
    if case.others then
      oauth.further_refusals(t, "auth:iss:validated", case.others, "token")
      oauth.late_refusal(t, "auth:iss:validated", { iss = "urn:mcpspar:other" })
    end
  end,
}
