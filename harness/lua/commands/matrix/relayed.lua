-- The proxy on stdio, for a client that spawns its server itself: it spawns the relay, and for each of
-- those the server is started here.
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local stdio = require("peers.server.stdio")
local values = require("harness.lua.core.values")

---@param job Job
---@param recorder Recorder
---@param relay integer
---@return RelayEnd
local function start_server(job, recorder, relay)
  local child, cause = event_loop.spawn(job.command)
  if not child then
    errors.raise({ message = ("the server %s cannot be run: %s"):format(values.show(job.command[1]), cause) })
  end
  ---@cast child integer
  local channel = recorder:open("stdio")
  coroutines.watch(child, function(event)
    if event.type == "data" then
      recorder:bytes("data", channel, "server", event.data)
      stdio.send_frame(relay, "o", event.data)
    elseif event.type == "stderr" then
      recorder:stderr(event.data)
    elseif event.type == "exit" then
      recorder:exit(event.number, channel)
      recorder:ending(channel, "server", "clean")
      stdio.send_frame(relay, "x", tostring(event.number < 0 and 128 - event.number or event.number))
    end
  end)
  return {
    take = function(_, kind, payload)
      if kind == "i" then
        recorder:bytes("data", channel, "client", payload)
        return event_loop.write(child, payload)
      end
      recorder:ending(channel, "client", "clean")
      event_loop.shutdown(child)
      if kind ~= "c" then
        -- The client has signalled it, and what it then leaves undone is not its fault.
        coroutines.close(child)
      end
    end,
  }
end

---@param job Job
---@param recorder Recorder
---@return string[] argv for the client to spawn
return function(job, recorder)
  local port = stdio.listen_for_frames(function(relay)
    return start_server(job, recorder, relay)
  end)
  return { job.program, "internal", "relay", tostring(port) }
end
