local Requestor = require("scenarios.lib.tasks.requestor")
local polls = require("scenarios.lib.tasks.polls")
local principals = require("scenarios.lib.tasks.principals")

---@param check Check
---@param stranger Client
---@param attempts table<string, table> the params of each method
---@param offer table the server's tasks capability
local function check_kept_out(check, stranger, attempts, offer)
  for _, method in ipairs(values.keys(attempts)) do
    local attempt = stranger:request(method, attempts[method], { deliberate = true })
    check:cite(attempt):that(not attempt.ok, "a refusal of " .. method, attempt:describe())
  end
  for _, listed in ipairs(offer.list and stranger:list("tasks/list", "tasks") or {}) do
    local is_listed = values.get(listed, "taskId") == attempts["tasks/get"].taskId
    check:that(not is_listed, "a listing without the task", "it is listed")
  end
end

return scenario {
  title = "Other callers ask about a task that was made with credentials",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  transport = "http",
  checks = { "legacy-tasks:security:bound-to-caller" },
  run = function(t)
    local fixture, credentials, strangers = principals.cast(t)
    local owner = Requestor.new(t, "short", { fixture = fixture, headers = credentials })
    local task = { taskId = owner:start() }
    polls.to_end(t, owner, task.taskId)
    local running = { taskId = owner:start(owner:ask_for_task({ arguments = polls.LONG })) }
    local attempts = { ["tasks/get"] = task, ["tasks/result"] = task, ["tasks/cancel"] = running }

    local has_rival = false
    for _, headers in ipairs(strangers) do
      local stranger = t:client({ headers = headers, capabilities = { tasks = {} }, handshake = false })
      local hello = stranger:initialize()
      if hello.ok then
        has_rival = true
        check_kept_out(
          t:check("legacy-tasks:security:bound-to-caller", hello),
          stranger,
          attempts,
          owner.offer
        )
      end
    end
    t:control(owner:request("tasks/get", task))
    if owner.offer.cancel then
      owner:request("tasks/cancel", running)
    end
    if not has_rival then
      t:skip("needs a second caller whom the server lets in: see --issuer")
    end
  end,
}
