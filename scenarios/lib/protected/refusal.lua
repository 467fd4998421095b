-- Judges what a server does with a token that is not valid.
local protected = require("scenarios.lib.protected")

---@param t Context
---@param id string the requirement to refuse it
---@param answer Answer
return function(t, id, answer)
  protected.check_refused(t, id, answer)
  if not answer.ok then
    t:check("auth:status:invalid-token-401"):status(answer, 401)
  end
  if answer.status == 401 then
    protected.check_challenged(t, answer)
  end
end
