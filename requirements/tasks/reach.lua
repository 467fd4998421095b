-- Whom and what the requirements about tasks bind. Each is a MUST unless it says otherwise.
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")

---@param usual Reach
---@return fun(fields: table): RequirementDeclaration
local function binding(usual)
  return function(fields)
    return values.merge({ level = "MUST" }, usual, fields)
  end
end

return {
  extension_server = binding({
    role = "server",
    since = "2026-07-28",
    needs = { "extensions." .. terms.EXTENSION },
  }),
  extension_client = binding({ role = "client", since = "2026-07-28", needs = { "tasks-extension" } }),
  legacy = binding({ role = "both", since = terms.REVISION, through = terms.REVISION, needs = { "tasks" } }),
}
