local answers = require("peers.client.answers")
local extension = require("scenarios.lib.tasks.extension")
local further = require("scenarios.lib.further")
local tasks = require("harness.lua.mcp.tasks")

---The rules see whether a task comes of it.
---@param client Client
---@param params table
local function retry_undeclared(client, params)
  local bend = extension.declaring({ elicitation = {} })
  local asked = client:request("tools/call", params, bend)
  if values.get(asked.result, "resultType") == "input_required" then
    client:request("tools/call", answers.retry_params(client, params, asked.result), bend)
  end
end

return scenario {
  title = "A tool that runs only as a task is called without the extension",
  needs = extension.NEEDS,
  official = { "tasks-required-task-error" },
  checks = { "tasks:creation:needs-extension-32021" },
  run = function(t)
    local client = extension.client(t)
    local _, handle = extension.start(
      t,
      client,
      not t:has_fixture("failing_job") and t:stand_in("slow_compute") and "slow_compute" or "failing_job"
    )

    local refusal = client:request("tools/call", handle.sent.params, extension.declaring({}))

    if values.get(refusal.result, "content") then
      t:skip(("the server finished %s without a task"):format(handle.sent.params.name))
    end
    local required = values.get(refusal.error, "data", "requiredCapabilities")
    t:check("tasks:creation:needs-extension-32021", handle)
      :refused(refusal, protocol.MISSING_CAPABILITY)
      :value(tasks.has_extension(required), "the extension among them", "requiredCapabilities", required)

    if further.is_due(t) and t:has_fixture("test_tool_with_task") then
      retry_undeclared(client, { name = "test_tool_with_task", arguments = {} })
    end
  end,
}
