local extension = require("scenarios.lib.tasks.extension")
local mirrored = require("scenarios.lib.mirrored")
local polls = require("scenarios.lib.tasks.polls")
local routing_headers = require("harness.lua.mcp.routing_headers")

return scenario {
  title = "The Mcp-Name of a task method names another task",
  needs = extension.NEEDS,
  transport = "http",
  official = { "tasks-request-headers" },
  checks = { "http:headers:routing-mismatch-32020", "tasks:routing:mismatch-32020" },
  run = function(t)
    local client = extension.client(t)
    if t:has_fixture("greet") then
      local params = { name = "greet", arguments = { name = "Ada" } }
      t:control(client:request("tools/call", params))
      local other = client:request("tools/call", params, { headers = { ["Mcp-Name"] = "greetx" } })
      if not mirrored.is_mismatch(other) then
        return
      end
    end
    local id = extension.start(t, client, "slow_compute", polls.LONG)
    local requests = extension.requests(id)
    t:control(client:request("tasks/get", requests["tasks/get"]))

    for _, method in ipairs(extension.METHODS) do
      for _, name in ipairs({ polls.UNKNOWN_ID, routing_headers.encode(id .. "0") }) do
        client:request(method, requests[method], { headers = { ["Mcp-Name"] = name } })
      end
    end
    client:request("tasks/cancel", requests["tasks/cancel"])
  end,
}
