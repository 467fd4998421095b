-- The proxy on stdio: this process's streams on one side, and the server's on the other.
local Lane = require("harness.runtime.proxy.lane")
local hub = require("native.io")
local locate = require("harness.runtime.locate")
local tasks = require("harness.runtime.tasks")
local values = require("harness.runtime.values")

---@param hearing Hearing
---@param injector? Injector
---@param has_signal fun(): boolean
return function(hearing, injector, has_signal)
  local tape, command = hearing.tape, hearing.job.command
  local child, cause = hub.spawn(command)
  if not child then
    locate.raise({ message = ("the server %s cannot be run: %s"):format(values.show(command[1]), cause) })
  end
  ---@cast child integer
  local own, channel, is_over = assert(hub.stdio()), tape:open("stdio"), false
  hub.pace(own, child)

  local function stop()
    is_over = true
  end
  ---@param from Role
  ---@param destination integer
  local function new_lane(from, destination)
    return Lane.new({
      tape = tape,
      injector = injector,
      channel = channel,
      from = from,
      framing = "lines",
      sever = stop,
      forward = function(bytes)
        hub.write(destination, is_over and "" or bytes)
      end,
    })
  end
  local upward, downward = new_lane("client", child), new_lane("server", own)

  tasks.watch(own, function(event)
    if event.type == "data" then
      upward:feed(event.data)
    else
      upward:finish("clean", "", function()
        hub.shutdown(child)
      end)
    end
  end)
  tasks.watch(child, function(event)
    if event.type == "data" then
      downward:feed(event.data)
    elseif event.type == "stderr" then
      io.stderr:write(tape.redactor:scrub(event.data))
      tape:stderr(event.data)
    elseif event.type == "exit" then
      tape:exit(event.number, channel)
      downward:finish("clean", "", stop)
    end
  end)
  tasks.wait(function()
    return is_over or has_signal()
  end)
end
