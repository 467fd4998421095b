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
    t:fixture("test_simple_text")
    local client = t:client({ capabilities = { tasks = {} } })
    for _, tool in ipairs(client:list("tools/list", "tools")) do
      local name, support = values.get(tool, "name"), tasks.support_of(tool)
      local plain = { name = name, arguments = {} }
      local as_task = values.merge(plain, { task = { ttl = 60000 } })
      if name == "test_simple_text" and support == "forbidden" then
        t:control(client:request("tools/call", plain))
        client:request("tools/call", as_task, { deliberate = true })
      elseif name == "failing_job" and t:has_fixture(name) and support == "required" then
        t:control(client:request("tools/call", as_task))
        client:request("tools/call", plain, { deliberate = true })
      end
    end
  end,
}
