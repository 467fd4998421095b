-- Requests about a task of 2025-11-25 that the subject never made.
local polls = require("scenarios.lib.tasks.polls")
local protocol = require("harness.lua.mcp.protocol")

---@param t Context
---@param requestor Client|Requestor
---@param offer table the subject's tasks capability
return function(t, requestor, offer)
  ---@param method string
  ---@param params table
  local function probe(method, params)
    t:check("legacy-tasks:errors:unknown-32602")
      :refused(requestor:request(method, params), protocol.INVALID_PARAMS)
  end
  for _, method in ipairs({ "tasks/get", "tasks/result", offer.cancel and "tasks/cancel" }) do
    probe(method, { taskId = polls.UNKNOWN_ID })
    probe(method, { taskId = "" })
  end
  if offer.list then
    t:control(requestor:request("tasks/list", {}))
    probe("tasks/list", { cursor = "no such cursor" })
  end
end
