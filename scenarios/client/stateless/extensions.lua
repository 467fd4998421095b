local work = require("scenarios.lib.work")

local OWN = { extensions = { ["com.example/client-only"] = {} } }
local CORE_FAMILIES =
  { "server", "tools", "prompts", "resources", "completion", "subscriptions", "notifications" }

return scenario {
  title = "Each side has an extension that the other lacks",
  checks = { "lifecycle:extensions:ignores-unknown", "lifecycle:extensions:one-sided" },
  run = function(t)
    t:control(work.call((work.begin(t, t:server()))))
    local server = t:server({
      capabilities = { tools = {}, extensions = { ["com.example/server-only"] = { level = 2 } } },
    })

    local connection = t.subject:connect(server, { capabilities = OWN })
    connection:request("tools/list")
    local called = work.call(connection)

    t:check("lifecycle:extensions:ignores-unknown"):succeeded(called)
    for _, call in ipairs(server:received()) do
      if next(values.object(values.get(call.meta[META.client_capabilities], "extensions"))) then
        local is_core = values.has(CORE_FAMILIES, call.method:match("^[^/]*"))
        t:check("lifecycle:extensions:one-sided", call)
          :value(is_core, "a method of the core protocol", "method", call.method)
      end
    end
  end,
}
