-- The reference client's driver (docs/drivers.md).
local Application = require("peers.reference.application")
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local framing = require("native.framing")
local host = require("native.host")
local json = require("native.json")
local layers = require("peers.reference.layers")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local driver = {}

driver.HELLO = {
  protocol = 1,
  name = "mcpspar-reference",
  version = host.version,
  revisions = protocol.REVISIONS,
  transports = { "http", "stdio" },
  features = { "mode-auto", "mode-legacy", "mode-pin", "prior-discovery", "probe-timeout", "cancel" },
}

---@type table<string, Application>
local applications = {}
---@type integer
local output

---@param message table
local function say(message)
  event_loop.write(output, json.encode(message) .. "\n")
end

---@type table<string, fun(application: Application, command: table): Report>
local commands = {}

function commands.connect(application)
  return layers.around("connect", application, function()
    return application:connect()
  end)()
end

function commands.request(application, command)
  return application:request(command)
end

function commands.cancel(application, command)
  local call = application.calls[command.target]
  if call then
    call:abort()
  end
  return { result = {} }
end

function commands.close(application, command)
  applications[command.client] = nil
  layers.around("close", application, function()
    application.client:close()
  end)()
  return { result = {} }
end

---@param command table
local function obey(command)
  if command.url or command.argv then
    applications[command.client] = Application.new(command, say)
  end
  local handler = commands[command.command]
  local report = handler and handler(applications[command.client], command)
    or { unsupported = command.command }
  say(values.merge(report, { id = command.id }))
end

---Obeys commands until its input ends.
function driver.run()
  local lines, ended = framing.lines(), false
  output = assert(event_loop.stdio())
  coroutines.watch(output, function(event)
    ended = event.type ~= "data"
    for _, line in ipairs(ended and {} or lines:feed(event.data)) do
      coroutines.spawn(function()
        obey(assert(json.decode(line)))
      end)
    end
  end)
  for _, layer in ipairs(layers.all) do
    local features = layer.features or {}
    table.move(features, 1, #features, #driver.HELLO.features + 1, driver.HELLO.features)
    commands = values.merge(commands, layer.commands)
  end
  say(driver.HELLO)
  coroutines.wait(function()
    return ended
  end)
end

return driver
