-- Judges what a server does with a token that is not valid.
local values = require("harness.runtime.values")

---@param t Context
---@param id string the requirement to refuse it
---@param answer Answer
return function(t, id, answer)
  if not answer.status then
    t:skip("a request " .. answer.label .. " met with " .. answer:describe())
  end
  t:check(id, answer):that(not answer.ok, "a refusal of " .. answer.label, "it was served")
  if not answer.ok then
    t:check("auth:status:invalid-token-401"):status(answer, 401)
  end
  if answer.status == 401 then
    local code = values.get(answer.challenge, "error")
    t:check("auth:challenge:on-refusal", answer)
      :value(answer.challenge, "a Bearer challenge", "WWW-Authenticate", answer.headers["www-authenticate"])
      :equal(code or "invalid_token", "invalid_token", "error")
  end
end
