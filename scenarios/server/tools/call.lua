local calls = require("scenarios.lib.calls")
local try_bad_arguments = require("scenarios.lib.bad_arguments")

return scenario {
  title = "The tools that --call names are called",
  since = "2024-11-05",
  checks = { "tools:call:validates-arguments", "tools:capability:declared" },
  circumstances = false,
  run = function(t)
    if not t.job.calls[1] then
      t:not_applicable("no tool is named with --call")
    end
    -- A run that inherits a process may be repeated, and the tools would run again.
    local client = t:client({ fresh = true })
    local worked, failures = {}, {}
    for _, allowed in ipairs(calls.allowed(t, client)) do
      local name = allowed.params.name
      if calls.needs_task(t, allowed.tool) then
        failures[name] = "it runs only as a task, and was not called"
      else
        local call = client:obtain("tools/call", allowed.params, { deliberate = not t.capabilities.tools })
        t:check("tools:capability:declared", call)
          :value(t.capabilities.tools, "the tools capability", "capabilities", t.capabilities)
        worked[name] = worked[name] or calls.worked(call)
        failures[name] = "it met with "
          .. (call.ok and "the result " .. values.show(call.result) or call:describe())
        -- The user's own arguments may be what makes the call harmless, so they are never changed.
        if allowed.is_made_up and calls.worked(call) then
          try_bad_arguments(t, client, allowed.tool, call)
        end
      end
    end
    for _, name in ipairs(values.keys(failures)) do
      if not worked[name] then
        t:miss(("--call %s never worked: %s"):format(name, failures[name]))
      end
    end
  end,
}
