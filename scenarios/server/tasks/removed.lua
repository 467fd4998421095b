local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "A client uses what only the tasks of 2025-11-25 had",
  needs = extension.NEEDS,
  official = { "tasks-dispatch-and-envelope" },
  checks = { "tasks:removed:methods-32601", "tasks:removed:task-parameter-ignored" },
  run = function(t)
    local client = extension.client(t)
    t:control(client:request("server/discover"))
    local id = extension.any_task(t, client)

    for method, params in pairs({
      ["tasks/result"] = { taskId = id or polls.UNKNOWN_ID },
      ["tasks/list"] = {},
    }) do
      client:request(method, params, { deliberate = true })
    end

    local function call_both_ways(name, arguments, bend)
      local params = { name = name, arguments = arguments }
      local usual = t:has_fixture(name) and client:request("tools/call", params, bend)
      if usual and values.get(usual.result, "content") then
        local hinted = client:request("tools/call", values.merge(params, { task = { ttl = 60000 } }), bend)
        t:check("tasks:removed:task-parameter-ignored", usual)
          :succeeded(hinted)
          :value(values.get(hinted.result, "content"), "the tool's own result", "the result", hinted.result)
      end
    end
    call_both_ways("greet", { name = "sparrow" }, { deliberate = true })
    call_both_ways("test_simple_text", {}, extension.declaring({}))
    call_both_ways("slow_compute", polls.SHORT, extension.declaring({}))
  end,
}
