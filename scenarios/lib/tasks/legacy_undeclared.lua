-- A request with the task parameter, for a method that the subject declared no tasks for.
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

---@param t Context
---@param offer any the subject's tasks capability
---@param request { method: string, params: table }
---@param control Outcome of the request as it is
---@param send fun(params: table): Outcome
return function(t, offer, request, control, send)
  if not tasks.takes({ tasks = offer }, request.method) then
    local receives = next(values.object(values.get(offer, "requests"))) ~= nil
    local outcome = send(values.merge(request.params, { task = { ttl = 60000 } }))
    t
      :check(
        receives and "legacy-tasks:capability:parameter-ignored" or "legacy-tasks:capability:none-declared",
        control
      )
      :succeeded(outcome)
      :equal(values.get(outcome.result, "task"), nil, "task")
  end
end
