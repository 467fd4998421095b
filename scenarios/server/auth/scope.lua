local protected = require("scenarios.lib.protected")
local scopes = require("peers.oauth.scopes")

local USELESS = "mcpspar:nothing"
local WHOLE = "auth:scope:compared-whole"
local SCOPED_CALL = { method = "tools/call", params = { name = "test_scoped_tool", arguments = {} } }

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

---@param needed string[]
---@return string scope that a comparison by prefix, by substring or in any case takes for those
local function resembling(needed)
  local all = {}
  for _, scope in ipairs(needed) do
    all = scopes.union(all, { scope .. "x", "x" .. scope, scope:upper(), scope:match("(.*%w)%w$") })
  end
  return assert(scopes.join(scopes.without(all, needed)))
end

---@param t Context
---@param needed string[] what the challenge to a useless token named
---@param with fun(scope?: string): Answer
local function try_near_misses(t, needed, with)
  for _, scope in ipairs(needed[1] and t:catalogue_has(3) and { resembling(needed), false } or {}) do
    protected.check_refused(t, WHOLE, with(scope or nil))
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
    WHOLE,
    "auth:scope:enforced",
    "auth:scope:insufficient-403",
    "auth:status:fits-cause",
  },
  run = function(t)
    local mint = protected.minter(t)
    local prober, refusals = protected.probe(t)
    local function bearing(probe, scope)
      return prober:bearing(probe, mint({ scope = scope or false }), "the scope " .. values.show(scope))
    end
    local function is_refused(probe, scope)
      local function with(chosen)
        return bearing(probe, chosen)
      end
      local answer = with(scope)
      if answer.is_decided and not answer.ok then
        judge(t, answer, scopes.split(scope), with)
        try_near_misses(t, scopes.split(values.get(answer.challenge, "scope")), with)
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
      local usual = assert(t.job.issuer).claims.scope
      is_enforced = is_refused(SCOPED_CALL, usual) or is_enforced
      for _, one in ipairs(t:catalogue_has(3) and { "test:audit", "test:files:read" } or {}) do
        local held = scopes.union(scopes.split(usual), { one })
        if not (values.has(held, "test:audit") and (" " .. scopes.join(held)):find(" test:files")) then
          protected.check_refused(t, WHOLE, bearing(SCOPED_CALL, scopes.join(held)))
        end
      end
    end
    if not is_enforced then
      t:skip("needs an operation that the server refuses for its scope")
    end
  end,
}
