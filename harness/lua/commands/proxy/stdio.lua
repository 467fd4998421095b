-- The proxy on stdio: this process's streams on one side, and the server's on the other.
local Forwarder = require("harness.lua.commands.proxy.forwarder")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local values = require("harness.lua.core.values")

---@param capture Capture
---@param injector? Injector
---@param has_signal fun(): boolean
return function(capture, injector, has_signal)
  local recorder, command = capture.recorder, capture.job.command
  local child, cause = event_loop.spawn(command)
  if not child then
    errors.raise({ message = ("the server %s cannot be run: %s"):format(values.show(command[1]), cause) })
  end
  ---@cast child integer
  local own, channel, is_over = assert(event_loop.stdio()), recorder:open("stdio"), false
  event_loop.pace(own, child)

  local function stop()
    is_over = true
  end
  ---@param from Role
  ---@param destination integer
  local function new_forwarder(from, destination)
    return Forwarder.new({
      recorder = recorder,
      injector = injector,
      channel = channel,
      from = from,
      framing = "lines",
      disconnect = stop,
      forward = function(bytes)
        event_loop.write(destination, is_over and "" or bytes)
      end,
    })
  end
  local upward, downward = new_forwarder("client", child), new_forwarder("server", own)

  coroutines.watch(own, function(event)
    if event.type == "data" then
      upward:feed(event.data)
    else
      upward:finish("clean", "", function()
        event_loop.shutdown(child)
      end)
    end
  end)
  coroutines.watch(child, function(event)
    if event.type == "data" then
      downward:feed(event.data)
    elseif event.type == "stderr" then
      io.stderr:write(recorder.redactor:scrub(event.data))
      recorder:stderr(event.data)
    elseif event.type == "exit" then
      recorder:exit(event.number, channel)
      downward:finish("clean", "", stop)
    end
  end)
  coroutines.wait(function()
    return is_over or has_signal()
  end)
end
