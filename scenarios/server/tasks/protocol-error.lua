local extension = require("scenarios.lib.tasks.extension")
local further = require("scenarios.lib.further")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "A task's tool ends in a JSON-RPC error",
  needs = extension.NEEDS,
  official = { "tasks-lifecycle" },
  checks = { "tasks:outcome:error-kept" },
  run = function(t)
    local client = extension.client(t)
    local id, handle = extension.start(t, client, "protocol_error_job")
    local ended = polls.to_end(t, client, id)
    local plain = client:request("tools/call", handle.sent.params, extension.declaring({}))

    local check = t:check("tasks:outcome:error-kept", ended):equal(polls.status(ended), "failed", "status")
    local code = values.get(plain.error, "code")
    if code and code ~= protocol.MISSING_CAPABILITY then
      check:cite(plain):equal(values.get(ended.result, "error", "code"), code, "the error's code")
      if t:catalogue_has(3) and plain.error.data ~= nil then
        check:that(values.get(ended.result, "error", "data") ~= nil, "the error's data", "it is absent")
      end
    end
    -- The rules see whether it stays failed.
    for _, method in ipairs(further.cases(t, { "tasks/cancel", "tasks/get" })) do
      client:request(method, { taskId = id })
    end
  end,
}
