-- The process of a gateway that serves HTTP, from its start to its end.
local TrafficLog = require("harness.lua.trace.traffic_log")
local await_startup = require("harness.lua.trace.startup")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")

local SIGTERM = 15
local RETRY_MS, GRACE_MS = 10, 500

local process = {}

---@param url string
---@param timeout_ms number
---@return IoEvent? ending of a request that only connects
local function connect(url, timeout_ms)
  local handle, ending = assert(event_loop.fetch(url, nil, {})), nil
  coroutines.watch(handle, function(event)
    ending = event.type == "end" and event or ending
  end)
  coroutines.wait(function()
    return ending
  end, timeout_ms)
  coroutines.close(handle)
  return ending
end

---@param format string
---@param ... any
local function give_up(format, ...)
  errors.raise({ stop = { verdict = "not-exercised", reason = format:format(...), control_failed = true } })
end

---@param t GatewayContext
---@param command string for the shell
---@param url string
function process.start(t, command, url)
  local recorder, startup_ms = t.recorder, t.job.startup_ms
  if (connect(url, startup_ms) or {}).how == "clean" then
    give_up("something already listens at %s, and would be judged in place of what --start starts", url)
  end
  local exit, latest, is_over
  t.handle = assert(event_loop.spawn({ "/bin/sh", "-c", command }))
  coroutines.watch(t.handle, function(event)
    if event.type == "exit" then
      exit, t.has_exited = recorder:exit(event.number), true
    elseif event.type ~= "end" then
      recorder:stderr(event.data)
    end
  end)
  coroutines.spawn(function()
    while not (is_over or exit or latest and (latest.how == "clean" or latest.how == "tls")) do
      coroutines.pause(RETRY_MS)
      latest = connect(url, startup_ms)
    end
    is_over = true
  end)
  await_startup(recorder, function()
    return is_over
  end, startup_ms)
  is_over = true
  if latest and latest.how == "tls" then
    give_up("cannot connect to %s: TLS failed: %s", url, latest.data)
  elseif exit then
    give_up("the --start command %s before anything listened at %s", TrafficLog.exit(exit), url)
  elseif not (latest and latest.how == "clean") then
    give_up("nothing listens at %s, %g s after the --start command began", url, startup_ms / 1000)
  end
end

---Ends a gateway on either transport, while the server behind it still answers its goodbyes.
---@param handle integer
---@param has_exited any
function process.stop(handle, has_exited)
  coroutines.watch(handle, function(event)
    has_exited = has_exited or event.type == "exit"
  end)
  event_loop.shutdown(handle)
  event_loop.kill(handle, SIGTERM)
  coroutines.wait(function()
    return has_exited
  end, coroutines.scaled(GRACE_MS))
  coroutines.close(handle)
end

return process
