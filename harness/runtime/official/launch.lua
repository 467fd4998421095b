-- Starts a driver of the official suite, or the understudy that goes through the same steps.
local hub = require("native.io")
local json = require("native.json")
local locate = require("harness.runtime.locate")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")
local values = require("harness.runtime.values")

---@class Launched
---@field exit? Event
---@field stop fun()

---@alias Launcher fun(tape: Tape, server: Server, part: Part): Launched

local launch = {}

---@param command string[]
---@param url string
---@param part Part
---@return string[]
local function arguments(command, url, part)
  local argv = {
    "env",
    "-u",
    "MCP_CONFORMANCE_CONTEXT",
    "MCP_CONFORMANCE_SCENARIO=" .. part.behaviour.name,
    "MCP_CONFORMANCE_PROTOCOL_VERSION=" .. part.revision,
    part.context and "MCP_CONFORMANCE_CONTEXT=" .. json.encode(part.context) or nil,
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
  return function(tape, server, part)
    local handle, cause = hub.spawn(arguments(command, assert(server.url), part))
    if not handle then
      locate.raise({ message = "the driver cannot be run: " .. cause })
    end
    local launched = {
      stop = function()
        tasks.close(handle --[[@as integer]])
      end,
    }
    tasks.watch(assert(handle), function(event)
      if event.type == "data" or event.type == "stderr" then
        tape:stderr(event.data)
      elseif event.type == "exit" then
        launched.exit = tape:exit(event.number)
      end
    end)
    return launched
  end
end

---@param driver Driver
---@param server Server
---@param part Part
---@return integer status
local function act(driver, server, part)
  local habits = part.habits
  local connection = driver:connect(server, {
    mode = habits.is_legacy and "legacy" or habits.probes and "auto" or protocol.MODERN,
    capabilities = habits.capabilities,
    answers = part.behaviour.answers,
    apply_defaults = part.behaviour.applies_defaults,
    credentials = part.credentials,
  })
  local has_failed, echo = not connection.ok, part.behaviour.echo
  for _, step in ipairs(echo and { part.steps[1] } or part.steps) do
    local outcome = has_failed and {} or connection:request(step.method, step.params or step.sample)
    has_failed = has_failed or not (outcome.ok or habits.overlooks[step.method])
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
function launch.understudy(driver)
  return function(tape, server, part)
    local launched = { stop = function() end }
    tasks.spawn(function()
      launched.exit = tape:exit(act(driver, server, part))
    end)
    return launched
  end
end

return launch
