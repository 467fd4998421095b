local Requestor = require("scenarios.lib.tasks.requestor")
local principals = require("scenarios.lib.tasks.principals")

return scenario {
  title = "One client without credentials lists tasks after another has made one",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  transport = "http",
  checks = { "legacy-tasks:security:no-public-list" },
  run = function(t)
    if principals.may_be_known(t) then
      t:not_applicable("the server may know its clients by the run's headers")
    elseif not values.get(t.capabilities, "tasks", "list") then
      t:check("legacy-tasks:security:no-public-list"):that(true, "no tasks.list capability")
      return
    end
    local id = Requestor.new(t, "short"):start()

    local listed, page = Requestor.new(t, "short"):list()

    t:check("legacy-tasks:security:no-public-list", page)
      :that(not listed[id], "a listing without it", "the other's task")
  end,
}
