local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")
local tasks = require("harness.lua.mcp.tasks")

local NEAR_MISSES = {
  {},
  { tasks = { requests = { tools = { call = {} } } } },
  { extensions = { [tasks.EXTENSION .. "-draft"] = {} } },
  { experimental = { [tasks.EXTENSION] = {} } },
}

return scenario {
  title = "Requests that do not declare the extension follow one that did",
  needs = extension.NEEDS,
  official = { "tasks-capability-negotiation" },
  checks = {
    "tasks:discover:declares-extension",
    "tasks:errors:undeclared-32021",
    "tasks:handle:only-when-declared",
  },
  run = function(t)
    local client = extension.client(t)
    t:control(client:request("server/discover"))
    local id = extension.any_task(t, client)
    local requests = extension.requests(id or polls.UNKNOWN_ID)

    for _, capabilities in ipairs(NEAR_MISSES) do
      local bend = extension.declaring(capabilities)
      if id then
        client:request("tools/call", { name = "slow_compute", arguments = polls.SHORT }, bend)
      end
      for _, method in ipairs(extension.METHODS) do
        client:request(method, requests[method], bend)
      end
    end
    if id then
      t:control(client:request("tasks/get", requests["tasks/get"]))
    end
  end,
}
