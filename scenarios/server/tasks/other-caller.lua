local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")
local principals = require("scenarios.lib.tasks.principals")

return scenario {
  title = "Other callers ask about a task that was made with credentials",
  needs = extension.NEEDS,
  transport = "http",
  checks = { "tasks:security:bound-to-caller" },
  run = function(t)
    local fixture, credentials, strangers = principals.cast(t)
    local owner = extension.client(t, { headers = credentials })
    local id, handle = extension.start(t, owner, fixture, polls.LONG)
    local requests = extension.requests(id)

    for _, headers in ipairs(strangers) do
      local stranger = extension.client(t, { headers = headers })
      for _, method in ipairs(extension.METHODS) do
        local attempt = stranger:request(method, requests[method])
        local own = t:control(owner:request("tasks/get", requests["tasks/get"]))
        polls.demand_unfinished(t, own)
        -- A server may acknowledge what it does not act on, so as not to give the task away.
        t:check("tasks:security:bound-to-caller", handle, attempt, own)
          :that(not polls.status(attempt), "a refusal", "the task's state")
          :equal(polls.status(own), "working", "the status afterwards")
      end
    end
    owner:request("tasks/cancel", requests["tasks/cancel"])
  end,
}
