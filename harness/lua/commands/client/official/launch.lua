-- Starts a driver of the official suite, or a simulated one that goes through the same steps.
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class Launched
---@field exit? Event
---@field stop fun()

---@alias Launcher fun(recorder: Recorder, server: Server, plan: Plan): Launched

local launch = {}

---@param command string[]
---@param url string
---@param plan Plan
---@return string[]
local function arguments(command, url, plan)
  local argv = {
    "env",
    "-u",
    "MCP_CONFORMANCE_CONTEXT",
    "MCP_CONFORMANCE_SCENARIO=" .. plan.behaviour.name,
    "MCP_CONFORMANCE_PROTOCOL_VERSION=" .. plan.revision,
    plan.context and "MCP_CONFORMANCE_CONTEXT=" .. json.encode(plan.context) or nil,
  }
  table.move(command, 1, #command, #argv + 1, argv)
  -- The official suite appends the URL to a shell command, and a project's file gives one as this.
  if #command == 3 and command[1] == "sh" and command[2] == "-c" then
    argv[#argv] = command[3] .. ' "$0"'
  end
  argv[#argv + 1] = url
  return argv
end

---@param command string[]
---@return Launcher
function launch.process(command)
  return function(recorder, server, plan)
    local handle, cause = event_loop.spawn(arguments(command, assert(server.url), plan))
    if not handle then
      errors.raise({ message = "the driver cannot be run: " .. cause })
    end
    local launched = {
      stop = function()
        coroutines.close(handle --[[@as integer]])
      end,
    }
    coroutines.watch(assert(handle), function(event)
      if event.type == "data" or event.type == "stderr" then
        recorder:stderr(event.data)
      elseif event.type == "exit" then
        launched.exit = recorder:exit(event.number)
      end
    end)
    return launched
  end
end

---@param driver Driver
---@param server Server
---@param plan Plan
---@return integer status
local function act(driver, server, plan)
  local observed = plan.observed
  local connection = driver:connect(server, {
    mode = observed.is_legacy and "legacy" or observed.probes and "auto" or protocol.MODERN,
    capabilities = observed.capabilities,
    answers = plan.behaviour.answers,
    apply_defaults = plan.behaviour.applies_defaults,
    credentials = plan.credentials,
  })
  local has_failed, echo = not connection.ok, plan.behaviour.echo
  for _, step in ipairs(echo and { plan.steps[1] } or plan.steps) do
    local outcome = has_failed and {} or connection:request(step.method, step.params or step.sample)
    has_failed = has_failed or not (outcome.ok or observed.overlooks[step.method])
    for _, tool in ipairs(echo and values.get(outcome.result, "tools") or {}) do
      local params = assert(echo).calls(tool)
      if params then
        connection:request("tools/call", params)
      end
    end
  end
  connection:close()
  return has_failed and 1 or 0
end

---@param driver Driver the reference client's
---@return Launcher
function launch.simulated(driver)
  return function(recorder, server, plan)
    local launched = { stop = function() end }
    coroutines.spawn(function()
      launched.exit = recorder:exit(act(driver, server, plan))
    end)
    return launched
  end
end

return launch
