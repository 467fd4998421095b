local oauth = require("scenarios.lib.oauth")
local scopes = require("peers.oauth.scopes")

local LISTED = { scopes_supported = { "files:read", "files:write" } }

return scenario {
  title = "The client has to choose its first scopes",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:scope:falls-back", "auth:scope:follows-challenge" },
  cases = {
    ["challenge-subset"] = {
      resource = { scope = "files:read", metadata = LISTED },
      official = { "auth/scope-from-www-authenticate" },
    },
    ["challenge-unlisted"] = { resource = { scope = "files:read mail:send", metadata = LISTED } },
    listed = {
      resource = { metadata = LISTED },
      expected = "files:read files:write",
      official = { "auth/scope-from-scopes-supported" },
    },
    none = { resource = {}, official = { "auth/scope-omitted-when-undefined" } },
    ["listed-by-issuer"] = { resource = {}, issuer = { metadata = LISTED } },
  },
  run = function(t, case)
    local flow = oauth.attempt(t, { resource = case.resource, issuer = case.issuer })

    local challenged, request = case.resource.scope, flow:first("authorize")
    local sent = values.get(request, "params", "scope")
    local asked = scopes.without(scopes.split(sent), { "offline_access" })
    local expected = scopes.split(challenged or case.expected)
    local has_all = not scopes.without(expected, asked)[1]
    if challenged then
      t:check("auth:scope:follows-challenge", flow)
        :value(has_all, "a request for " .. challenged, "scope", sent)
    end
    oauth.reached(t, flow, "authorize")
    local is_exact = has_all and not scopes.without(asked, expected)[1]
    -- Against a challenge, too few scopes are reported above, and too many as auth:scope:least-privilege.
    if is_exact or not challenged then
      t:check("auth:scope:falls-back", request)
        :value(is_exact, "scope " .. values.show(scopes.join(expected)), "scope", sent)
    end
  end,
}
