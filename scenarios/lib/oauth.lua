-- Plays authorization against a client. Every flow is audited, so each scenario checks all that
-- holds for any flow, and adds only what needs its own set-up.
local Flow = require("peers.oauth.flow")
local audit_requests = require("scenarios.lib.oauth.requests")
local audit_syntax = require("scenarios.lib.oauth.syntax")
local audit_tokens = require("scenarios.lib.oauth.tokens")
local further = require("scenarios.lib.further")
local values = require("harness.lua.core.values")

local oauth = {}

---What every flow is audited for. A scenario that requires this file checks these too.
oauth.CHECKS = {
  "auth:authorization-request:well-formed",
  "auth:pkce:s256",
  "auth:pkce:used",
  "auth:redirect:loopback-or-https",
  "auth:redirect:registered",
  "auth:redirect:same-in-token-request",
  "auth:refresh:confidential",
  "auth:refresh:grant-registered",
  "auth:registration:application-type",
  "auth:registration:checks-support",
  "auth:registration:native-type",
  "auth:registration:obtains-client-id",
  "auth:registration:url-id-form",
  "auth:resource:canonical",
  "auth:resource:most-specific",
  "auth:resource:names-server",
  "auth:resource:no-trailing-slash",
  "auth:resource:sent",
  "auth:scope:least-privilege",
  "auth:state:sent",
  "auth:token-endpoint:authenticates",
  "auth:token-request:well-formed",
  "auth:token:bearer-header",
  "auth:token:from-own-issuer",
  "auth:token:not-in-query",
  "auth:token:on-every-request",
  "auth:token:only-to-resource",
}

---Credentials that a person can type into a client that is being served.
oauth.CLIENT = { client_id = "mcpspar-client", client_secret = "mcpspar-secret" }

---@param t Context
---@param flow Flow one that is over
function oauth.audit(t, flow)
  audit_syntax(t, flow)
  audit_requests(t, flow)
  audit_tokens(t, flow)
end

---@param t Context
---@param options? FlowOptions
---@return Flow
function oauth.play(t, options)
  if options and t.served and not t:has("oauth-completes") then
    t:skip("needs a program that gets through authorization by itself")
  end
  local flow = Flow.new(t, options or {})
  flow:work()
  oauth.audit(t, flow)
  return flow
end

---For a flow that should succeed. If it does not, that counts only if the control does.
---@param t Context
---@param options FlowOptions
---@param control? FlowOptions
---@return Flow
function oauth.attempt(t, options, control)
  local flow = oauth.play(t, options)
  if not flow.ok then
    t:control(oauth.play(t, control))
  end
  return flow
end

---Ends the scenario unless the client came as far as the step under test.
---@param t Context
---@param flow Flow
---@param endpoint string
---@return Visit
function oauth.reached(t, flow, endpoint)
  local visit = flow:first(endpoint)
  if not visit then
    t:skip(("the client never came to the %s step: %s"):format(endpoint, flow:describe()))
  end
  return visit --[[@as Visit]]
end

---For a grant with no plain flow to fall back on: a client that asks for no token has failed its control.
---@param t Context
---@param flow Flow
---@return Visit
function oauth.token_request(t, flow)
  if not flow:first("token") then
    t:control(flow)
  end
  return flow:visits("token")[1]
end

---For a flow that the client has to break off. It first has to complete the control, and then to
---come as far as what is bent.
---@param t Context
---@param endpoint string where it meets what is bent
---@param options FlowOptions
---@param control? FlowOptions
---@return Flow
function oauth.refusal(t, endpoint, options, control)
  t:control(oauth.play(t, control))
  local flow = oauth.play(t, options)
  oauth.reached(t, flow, endpoint)
  return flow
end

---Plays further flows that the client has to break off, after `refusal` has played the control.
---@param t Context
---@param id string the requirement
---@param bent table<string, FlowOptions> by what is wrong in each
---@param ... string the endpoints that it must not come to
function oauth.further_refusals(t, id, bent, ...)
  for _, what in ipairs(further.cases(t, values.keys(bent))) do
    local flow = oauth.play(t, bent[what])
    for _, endpoint in ipairs({ ... }) do
      t:check(id, flow):that(
        not flow:first(endpoint),
        ("no %s request after %s"):format(endpoint, what),
        "the client made one"
      )
    end
  end
end

---Plays a flow in which only the second redirect is wrong, which is that of a step-up.
---@param t Context
---@param id string the requirement
---@param redirect Edit
function oauth.late_refusal(t, id, redirect)
  local function prepare(flow)
    oauth.before_call(flow, function()
      flow.issuer.redirect = redirect
    end)
  end
  local function needs(call)
    return call.method == "tools/call" and "files:write" or nil
  end
  if further.is_due(t) then
    local flow = oauth.play(t, { resource = { needs = needs }, prepare = prepare })
    local second = flow:visits("authorize")[2]
    for _, visit in ipairs(second and flow:visits("token") or {}) do
      t:check(id, second, visit):that(
        visit.params.code ~= second.sent.code,
        "no token request for the second code",
        "the client made one"
      )
    end
  end
end

---Asserts that the client made no request to any of these endpoints.
---@param check Check
---@param flow Flow
---@param ... string
---@return Check
function oauth.stays_away(check, flow, ...)
  check:cite(flow)
  for _, endpoint in ipairs({ ... }) do
    check
      :cite(flow:first(endpoint))
      :that(not flow:first(endpoint), ("no %s request"):format(endpoint), "the client made one")
  end
  return check
end

---Makes something happen just before the first tools/call is looked at.
---@param flow Flow
---@param act fun()
function oauth.before_call(flow, act)
  local resource, is_done = flow.resource, false
  local guard = resource.guard
  ---@diagnostic disable-next-line: duplicate-set-field
  resource.guard = function(_, visit, call)
    if visit.method == "tools/call" and not is_done then
      is_done = true
      act()
    end
    guard(resource, visit, call)
  end
end

---Ends the scenario unless a tools/call was refused.
---@param t Context
---@param flow Flow
---@return Visit
function oauth.refused_call(t, flow)
  t:control(flow)
  for _, visit in ipairs(flow:visits("mcp")) do
    if visit.method == "tools/call" and not visit.is_admitted then
      return visit
    end
  end
  for _, visit in ipairs(flow:visits("mcp")) do
    if visit.status == 403 then
      t:skip("needs a client that gets the scope which a challenge names, and so comes as far as the call")
    end
  end
  return t:arrived(nil) --[[@as Visit]]
end

return oauth
