local Flow = require("peers.oauth.flow")
local credentials = require("peers.oauth.credentials")
local further = require("scenarios.lib.further")
local oauth = require("scenarios.lib.oauth")

---@param issuer Issuer
---@return string[] given all that it has handed out
local function given_by(issuer)
  local given = values.merge(issuer.registered, issuer.access_tokens, issuer.refresh_tokens)
  for _, client in pairs(issuer.registered) do
    given[client.client_secret] = true
  end
  return values.keys(given)
end

---@param t Context
---@param add fun(flow: Flow, options: IssuerOptions): Issuer
local function move(t, add)
  local successor
  local flow = oauth.play(t, {
    issuer = { methods = { "client_secret_basic" } },
    prepare = function(flow)
      successor = add(flow, { methods = flow.issuer.methods })
      oauth.before_call(flow, function()
        flow.resource.issuer, flow.resource.metadata_at = successor, "/oauth/documents/moved.json"
      end)
    end,
  })

  local refused, visits = oauth.refused_call(t, flow), flow:visits("mcp")
  if t.served and not flow:visits(nil, successor)[1] and visits[#visits].method ~= refused.method then
    t:skip("needs a program that authorizes again when its token is refused")
  end
  t:check("auth:binding:registers-again", flow)
    :that(
      flow:visits("register", successor)[1],
      "a registration with the new issuer",
      flow.outcome:describe()
    )
  for _, visit in ipairs(flow:visits(nil, successor)) do
    local check = t:check("auth:binding:credentials-stay-with-issuer", visit)
    for _, text in ipairs(given_by(flow.issuer)) do
      local is_shown = visit:reveals(text) or credentials.of(visit).client_id == text
      check:that(
        not is_shown,
        "nothing that the old issuer gave out",
        "its " .. text:match("^%l+") .. " credential"
      )
    end
  end
end

return scenario {
  title = "The server moves to another issuer between two requests",
  transport = "http",
  needs = { "oauth" },
  official = { "auth/authorization-server-migration" },
  checks = { "auth:binding:credentials-stay-with-issuer", "auth:binding:registers-again" },
  run = function(t)
    move(t, Flow.add_issuer)
    if further.is_due(t) then
      move(t, Flow.add_tenant)
    end
  end,
}
