local calls = require("scenarios.lib.calls")
local event_loop = require("native.io")
local listening = require("scenarios.lib.listening")
local surroundings = require("scenarios.lib.own.surroundings")
local try_bad_arguments = require("scenarios.lib.bad_arguments")

-- The version of the catalogue.
local SURROUNDED_SINCE = 3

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
    local client = t:client({ fresh = true, substitute = false })
    local worked, failures, all = {}, {}, calls.allowed(t, client)
    local goes_further = t:catalogue_has(SURROUNDED_SINCE)
    local is_watching = goes_further and listening.to_everything(t, client)
    for _, allowed in ipairs(all) do
      t:renew_deadline()
      local name = allowed.params.name
      if calls.needs_task(t, allowed.tool) then
        failures[name] = "it runs only as a task, and was not called"
      else
        -- An announced change makes the client forget which parameters to mirror.
        client.known_tools = { [name] = allowed.tool }
        local params = goes_further and surroundings.with_token(client, allowed.params) or allowed.params
        local began = event_loop.now()
        local call = client:obtain("tools/call", params, { deliberate = not t.capabilities.tools })
        local took_ms = event_loop.now() - began
        t:check("tools:capability:declared", call)
          :value(t.capabilities.tools, "the tools capability", "capabilities", t.capabilities)
        worked[name] = worked[name] or calls.worked(call)
        failures[name] = "it met with "
          .. (call.ok and "the result " .. values.show(call.result) or call:describe())
        -- The user's own arguments may be what makes the call harmless, so they are never changed.
        if allowed.is_made_up and calls.worked(call) then
          try_bad_arguments(t, client, allowed.tool, call)
        end
        if goes_further and calls.worked(call) and not client.unanswered then
          surroundings.try_further(t, client, allowed, call, took_ms)
        end
      end
    end
    if is_watching and not client.unanswered then
      surroundings.settle(t, client)
    end
    for _, name in ipairs(values.keys(failures)) do
      if not worked[name] then
        t:miss(("--call %s never worked: %s"):format(name, failures[name]))
      end
    end
  end,
}
