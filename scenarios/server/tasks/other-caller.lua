local extension = require("scenarios.lib.tasks.extension")
local further = require("scenarios.lib.further")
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
        if attempt.ok and method == "tasks/update" and further.is_due(t) then
          local unknown = stranger:request(method, extension.requests(polls.UNKNOWN_ID)[method])
          t:check("tasks:security:bound-to-caller", handle, attempt, unknown)
            :that(unknown.ok, "a refusal, as for a task that does not exist", "the update was taken")
        end
      end
    end
    local stranger = further.is_due(t)
      and extension.client(t, { headers = principals.other_user(t) or strangers[1] })
    local listen = stranger and stranger:listen({ taskIds = { id } })
    owner:request("tasks/cancel", requests["tasks/cancel"])
    if stranger and listen and listen:acknowledgment() then
      stranger:request("server/discover")
      listen:abort()
      local told = values.filter(listen.notifications, function(notification)
        return values.get(notification.params, "taskId") == id
      end)[1]
      t:check("tasks:security:bound-to-caller", handle, told)
        :that(not told, "no notification of the task", "one came")
    end
  end,
}
