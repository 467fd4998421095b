local Scripted = require("scenarios.lib.tasks.scripted")

local ERROR = { code = 4290, message = "over quota" }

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
    end
  end,
}
