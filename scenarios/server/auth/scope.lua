local protected = require("scenarios.lib.protected")
local scopes = require("peers.oauth.scopes")

local USELESS = "mcpspar:nothing"

---@param t Context
---@param answer Answer a refusal
---@param held string[] the scopes of its token
---@param again fun(scope?: string): Answer
local function judge(t, answer, held, again)
  local parameters = answer.challenge or {}
  t:check("auth:status:fits-cause"):status(answer, 403)
  t:check("auth:scope:insufficient-403")
    :status(answer, 403)
    :equal(parameters.error, "insufficient_scope", "error")

  if parameters.scope then
    local retried = again(scopes.join(scopes.union(held, scopes.split(parameters.scope))))
    t:check("auth:scope:challenge-suffices", answer)
      :succeeded(retried, "a request with the scopes that were named")
  end
end

return scenario {
  title = "Requests come with a token that is valid, but lacks their scopes",
  since = "2025-11-25",
  widened = { added = 3, since = "2025-03-26" },
  transport = "http",
  needs = { "oauth" },
  checks = {
    "auth:scope:challenge-suffices",
    "auth:scope:enforced",
    "auth:scope:insufficient-403",
    "auth:status:fits-cause",
  },
  run = function(t)
    local mint = protected.minter(t)
    local prober, refusals = protected.probe(t)
    local function is_refused(probe, scope)
      local function with(chosen)
        return prober:bearing(probe, mint({ scope = chosen or false }), "the scope " .. values.show(chosen))
      end
      local answer = with(scope)
      if answer.is_decided and not answer.ok then
        judge(t, answer, scopes.split(scope), with)
        return true
      end
    end

    local is_enforced, last = false, refusals[#refusals]
    for _, refusal in ipairs(refusals) do
      is_enforced = is_refused(refusal.probe, USELESS) or is_enforced
    end
    if values.get(last.challenge, "scope") and (is_enforced or last.probe.method == "tools/call") then
      t:check("auth:scope:enforced", last)
        :that(is_enforced, "a refusal of a token with none of them", "all was served")
    end
    if t:has_fixture("test_scoped_tool") then
      local call = { method = "tools/call", params = { name = "test_scoped_tool", arguments = {} } }
      is_enforced = is_refused(call, assert(t.job.issuer).claims.scope) or is_enforced
    end
    if not is_enforced then
      t:skip("needs an operation that the server refuses for its scope")
    end
  end,
}
