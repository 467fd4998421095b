local calls = require("scenarios.lib.calls")
local tasks = require("harness.lua.mcp.tasks")

return scenario {
  title = "Tools are called in the way that their taskSupport rules out",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks.requests" },
  checks = { "legacy-tasks:tools:refuses-plain", "legacy-tasks:tools:refuses-task" },
  run = function(t)
    if not tasks.takes(t.capabilities, "tools/call") then
      t:not_applicable("the server does not declare tasks for tools/call")
    end
    if not t:stand_in("slow_compute") then
      t:fixture("test_simple_text")
    end
    local client = t:client({ capabilities = { tasks = {} } })
    local tools = client:list("tools/list", "tools")
    for _, name in ipairs({ "test_simple_text", "failing_job", t:stand_in("slow_compute") and "slow_compute" }) do
      local tool = t:has_fixture(name)
        and calls.find(tools, values.get(t:stand_in(name), "calls", 1, "tool") or name)
      local support, plain = tool and tasks.support_of(tool), { name = name, arguments = {} }
      local as_task = values.merge(plain, { task = { ttl = 60000 } })
      if name == "test_simple_text" and support == "forbidden" then
        t:control(client:request("tools/call", plain))
        client:request("tools/call", as_task, { deliberate = true })
      elseif name ~= "test_simple_text" and support == "required" then
        t:control(client:request("tools/call", as_task))
        client:request("tools/call", plain, { deliberate = true })
      end
    end
  end,
}
