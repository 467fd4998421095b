local Scripted = require("scenarios.lib.tasks.scripted")
local further = require("scenarios.lib.further")

local ERROR = { code = 4290, message = "over quota", data = { retry = 30 } }

return scenario {
  title = "A task comes to a bad end",
  since = "2025-11-25",
  checks = { "tasks:limits:bad-ending-reported" },
  cases = { failed = { status = "failed" }, cancelled = { status = "cancelled" }, purged = {} },
  run = function(t, case)
    local task =
      Scripted.new(t, { steps = { Scripted.WORKING, case.status and case }, ending = { error = ERROR } })
    local server = task:server()
    for _, method in ipairs(case.status and {} or { "tasks/get", "tasks/result" }) do
      server:on(method, function(call)
        task.is_seen_out = true
        call:error(protocol.INVALID_PARAMS, { message = "The task has expired" })
      end)
    end

    local outcome = task:settle(task:call(task:connect(server)))

    -- An SDK may hand the failure on as a tool's error.
    local check = t:check("tasks:limits:bad-ending-reported", outcome)
    if values.get(outcome.result, "isError") == true then
      check:that(true, "an error")
    else
      check:failed(outcome)
      -- The error may be wrapped in one of the SDK's own. At 2025-11-25 it is for tasks/result to give.
      if case.status == "failed" and task.is_modern and further.is_due(t) then
        local told = values.show(outcome.error, math.huge)
        local has_code = values.get(outcome.error, "code") == nil or told:find(tostring(ERROR.code), 1, true)
        check:value(
          has_code and told:find(ERROR.message, 1, true),
          "the task's own error",
          "the error",
          outcome.error
        )
      end
    end
  end,
}
