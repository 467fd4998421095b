local oauth = require("scenarios.lib.oauth")
local scopes = require("peers.oauth.scopes")

local NEEDED = { ["tools/list"] = "files:read", ["tools/call"] = "files:write" }

return scenario {
  title = "Each operation needs a scope of its own, and a 403 names only that",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  official = { "auth/scope-step-up" },
  checks = {
    "auth:scope:follows-challenge",
    "auth:step-up:attempted",
    "auth:step-up:keeps-scopes",
    "auth:step-up:keeps-scopes-unprompted",
  },
  run = function(t)
    local function needs(call)
      return NEEDED[call.method]
    end
    local flow = oauth.play(t, { resource = { scope = "files:read", needs = needs } })

    local refused = oauth.refused_call(t, flow)
    local again = values.filter(flow:visits("authorize"), function(visit)
      return visit.seq > refused.seq
    end)[1]
    t:check("auth:step-up:attempted", flow)
      :that(again, "a new authorization request", flow.outcome:describe())
      :that(flow:admitted("tools/call"), "the call again, with the new token", flow.outcome:describe())
    if again then
      local sent = again.params.scope
      local asked = scopes.split(sent)
      t:check("auth:scope:follows-challenge", refused, again)
        :value(values.has(asked, "files:write"), "files:write", "scope", sent)
      for _, id in ipairs({ "auth:step-up:keeps-scopes", "auth:step-up:keeps-scopes-unprompted" }) do
        t:check(id, flow):value(values.has(asked, "files:read"), "files:read as well", "scope", sent)
      end
    end
  end,
}
