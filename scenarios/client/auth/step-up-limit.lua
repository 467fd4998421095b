local further = require("scenarios.lib.further")
local oauth = require("scenarios.lib.oauth")

---@param t Context
---@param scope_for fun(refusals: integer): string
local function refuse_for_ever(t, scope_for)
  local most, refusals = t:setting("most_step_ups"), 0
  -- A client that would go on for ever is let in, so that the scenario ends.
  local function needs(call)
    refusals = refusals + (call.method == "tools/call" and 1 or 0)
    return call.method == "tools/call" and refusals <= most + 1 and scope_for(refusals) or nil
  end
  local issuer = { tokens = { scope = "files:read" } }
  local flow = oauth.play(t, { issuer = issuer, resource = { scope = "files:read", needs = needs } })

  oauth.refused_call(t, flow)
  if refusals == 1 and #flow:visits("token") == 1 then
    t:skip("needs a client that steps up")
  end
  t:check("auth:step-up:limited", flow)
    :that(not flow:admitted("tools/call"), ("at most %d further attempts"):format(most), "more")
    :that(not flow.outcome.timed_out, "the call ends", flow.outcome:describe())
end

return scenario {
  title = "The issuer never grants the scope that a call needs, which is the same each time or another",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  official = { "auth/scope-retry-limit" },
  checks = { "auth:step-up:limited" },
  run = function(t)
    refuse_for_ever(t, function()
      return "files:admin"
    end)
    if further.is_due(t) and not t.has_failed_check then
      refuse_for_ever(t, function(refusals)
        return "files:level" .. refusals
      end)
    end
  end,
}
