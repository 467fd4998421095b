local oauth = require("scenarios.lib.oauth")

local CODE, DESCRIPTION = "invalid_redirect_uri", "This kind of application may not use that address"

---@param text any
---@return boolean
local function explains(text)
  text = values.show(text, math.huge)
  return (text:find(CODE, 1, true) or text:find(DESCRIPTION, 1, true) or text:lower():find("regist", 1, true))
    ~= nil
end

return scenario {
  title = "The issuer refuses the registration for its redirect URI",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:registration:reports-refusal", "auth:registration:survives-refusal" },
  run = function(t)
    local most = t:setting("most_registrations")
    local flow = oauth.refusal(t, "register", {
      prepare = function(flow)
        -- A client that would go on for ever is let in, so that the scenario ends.
        flow.issuer:on("register", function(visit, default)
          if #flow:visits("register") > most then
            return default()
          end
          visit:refuse(CODE, DESCRIPTION)
        end)
      end,
    })

    local count = #flow:visits("register")
    local check = t:check("auth:registration:survives-refusal")
      :that(count <= most, ("at most %d registrations"):format(most), count .. " of them")
      :that(not flow.outcome.timed_out, "the call ends", flow.outcome:describe())
    oauth.stays_away(check, flow, "authorize", "token")
    if t:has("oauth-callback") and not check.broken then
      local told = flow.outcome.error
      t:check("auth:registration:reports-refusal", flow)
        :failed(flow.outcome)
        :value(explains(told), "an error about the registration", "the error", told)
    end
  end,
}
