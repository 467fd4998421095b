local protected = require("scenarios.lib.protected")

---@param t Context
---@param refusal Answer
local function judge(t, refusal)
  t:check("auth:status:fits-cause"):status(refusal, 401)
  if refusal.status ~= 401 then
    return
  end
  -- The rules judge a challenge, but cannot know that a server without one was meant to have it.
  protected.check_challenged(t, refusal)
end

return scenario {
  title = "Requests come with no token, and with a malformed Authorization header",
  since = "2025-03-26",
  transport = "http",
  needs = { "oauth" },
  checks = {
    "auth:challenge:names-scope",
    "auth:challenge:on-refusal",
    "auth:metadata:named-in-challenge",
    "auth:metadata:no-offline-access",
    "auth:status:fits-cause",
  },
  run = function(t)
    local prober = protected.prober(t)
    local refusals = prober:refusals()
    if not refusals[1] then
      local answer = prober:bare(prober:probes()[1])
      -- Any other server may guard tools that could not be tried.
      if answer.ok and t.job.issuer and t:is_fixture_server() and t:has_fixture("test_simple_text") then
        t:check("auth:status:fits-cause"):status(answer, 401)
      end
      t:skip(protected.NO_REFUSAL)
    end
    for _, refusal in ipairs(refusals) do
      judge(t, refusal)
    end

    local malformed =
      prober:send(refusals[1].probe, { authorization = "Bearer", label = "with a scheme and no token" })
    if malformed.is_decided then
      t:check("auth:status:fits-cause", malformed):that(
        malformed.status == 400 or malformed.status == 401,
        "HTTP status 400 or 401",
        malformed:describe()
      )
    end
  end,
}
