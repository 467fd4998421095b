-- Turns selftest's runs of the reference client into runs of the reference host, which has no driver. It
-- leaves out the faults and variants that change nothing on that program's wire. Which those are is
-- model-labelled.
local json = require("native.json")
local values = require("harness.lua.core.values")

-- Each is the start of a scenario's name after "client/", or the name of a fault or variant.
local OFF_THE_WIRE = {
  ["the program has no such credentials or redirect URI"] = {
    "auth/client-",
    "auth/enterprise",
    "auth/foreign-credentials",
    "auth/pre-registered",
    "auth/web-application",
  },
  ["it connects once, in one mode and with one set of capabilities"] = {
    "auth/two-servers",
    "elicitation/undeclared-mode",
    "eras/modern-only-client",
    "http-sse/endpoint",
    "http-sse/other-origin",
    "lifecycle/legacy-mode",
    "lifecycle/pinned-mode",
    "lifecycle/prior-discovery",
    "pagination/new-session",
    "recovery/close",
    "recovery/reconnect",
    "roots/change",
    "roots/unsupported",
    "sampling/tools/undeclared",
    "subscriptions/new-process",
    "tasks/undeclared-input",
    "takes a bare capability for no mode",
  },
  ["it makes each request once, and one at a time"] = {
    "caching/changed",
    "caching/pages",
    "caching/private",
    "caching/retry",
    "caching/stale",
    "explore",
    "jsonrpc/out-of-order",
    "mrtr/parallel",
    "caches without regard to case",
  },
  ["it never cancels, times out, pings, subscribes, completes, or sets _meta"] = {
    "cancellation/cancel",
    "cancellation/endless-progress",
    "cancellation/initialize",
    "cancellation/timeout",
    "cancellation/too-late",
    "eras/removed",
    "legacy-tasks/list",
    "legacy-tasks/vanishing",
    "lifecycle/envelope",
    "lifecycle/fallback/silence",
    "ping/refused",
    "progress/burst",
    "progress/parallel",
    "subscriptions/",
    "tasks/cancel",
    "tasks/limits/local-cancel",
    "tasks/limits/stuck",
    "tools/meta",
  },
  ["it runs no task, and holds no answer back"] = {
    "cancellation/by-server",
    "legacy-tasks/receiver",
    "legacy-tasks/undeclared/only-elicitation",
    "leaves input requests to the application",
  },
  ["it has stopped at the error before the fault would act"] = {
    "resources/not-found",
    "stdio/server-exits",
    "begins a new session only once",
    "carries on after a refused initialize",
    "initializes again with the dead id",
    "keeps using a dead session",
    "swallows a refused connection",
  },
  ["its runtime ends any server that is left"] = { "leaves a stubborn server running" },
  ["only the application sees the difference"] = {
    "auth/iss-error",
    "elicitation/defaults",
    "sampling/fresh-messages",
    "schema/preserved",
    "accepts a form without asking the application",
    "asks the application at each poll",
    "cuts a text at NUL",
    "drops a notification without params",
    "decodes each piece of a line by itself",
    "does not say what failed",
    "does not say why it cannot validate",
    "drops the blocks that are not text",
    "fetches a task's error, and reports its own",
    "takes only objects for structured content",
  },
}

---@param test table
---@return boolean
local function is_off_the_wire(test)
  for _, entries in pairs(OFF_THE_WIRE) do
    for _, entry in ipairs(entries) do
      if
        (test.scenarios[1] or ""):find("client/" .. entry, 1, true)
        or test.name:find(": " .. entry .. " (", 1, true)
      then
        return true
      end
    end
  end
  return false
end

---@param tests table[] as harness/lua/commands/selftest.lua lists them
---@return table[]
return function(tests)
  local kept = json.array()
  for _, test in ipairs(tests) do
    local scenarios = json.array()
    for i, name in ipairs(test.scenarios) do
      scenarios[i] = name:gsub("/manual$", "/auto")
    end
    local is_watching = test.file == "client/recovery" or (scenarios[1] or ""):find("watching$")
    if test.role == "client" and not test.partners and not is_off_the_wire(test) then
      kept[#kept + 1] =
        values.merge(test, { scenarios = scenarios, manner = is_watching and "watch" or "work" })
    end
  end
  return kept
end
