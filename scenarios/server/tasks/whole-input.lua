local extension = require("scenarios.lib.tasks.extension")
local inputs = require("harness.lua.mcp.inputs")
local polls = require("scenarios.lib.tasks.polls")

-- Its key sorts first.
local STRAY = { ["0-never-issued"] = { action = "decline" } }

return scenario {
  title = "A task gets all its answers in one update",
  needs = extension.NEEDS,
  added = 3,
  circumstances = false,
  checks = { "tasks:input:update-resumes" },
  cases = {
    ["with-a-stray-one"] = { fixture = "multi_input", count = 2, stray = STRAY },
    declined = {
      fixture = "confirm_delete",
      arguments = { filename = "nothing" },
      count = 1,
      is_declined = true,
    },
  },
  run = function(t, case)
    local client = extension.client(t)
    local id = extension.start(t, client, case.fixture, case.arguments)
    extension.await_input(t, client, id)
    local waiting = polls.watch(t, client, id, function(poll)
      return extension.keys(poll)[case.count]
    end)
    if case.is_declined then
      client:on(inputs.ELICITATION, { action = "decline" })
    end

    local update = extension.answer(client, waiting, nil, case.stray)

    -- The task may fail, or ask under a new key.
    local function lingering(poll)
      return values.filter(extension.keys(poll), function(key)
        return values.has(extension.keys(waiting), key)
      end)[1]
    end
    if not update.ok then
      client:request("tasks/cancel", { taskId = id })
      t:skip("needs the update to be acknowledged, but it met with " .. update:describe())
    end
    local after = polls.watch(t, client, id, function(poll)
      return not lingering(poll)
    end)
    t:check("tasks:input:update-resumes", update, after)
      :value(not lingering(after), "no request that has been answered", "a request under", lingering(after))
    if not polls.has_ended(after) then
      client:request("tasks/cancel", { taskId = id })
    end
  end,
}
