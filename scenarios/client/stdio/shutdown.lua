local automated = require("scenarios.lib.automated")
local coroutines = require("harness.lua.core.coroutines")
local further = require("scenarios.lib.further")

local LEAST_PATIENCE_MS, ATTEMPTS = 100, 3

---Keeps the process alive after its input has ended: for a moment, or until it is ended by force.
---@param t Context
---@param pipe Pipe
---@param is_stubborn boolean
---@return boolean was_left running
local function linger(t, pipe, is_stubborn)
  t:wait(function()
    return pipe.input_ended_at or pipe.closed
  end)
  coroutines.wait(function()
    return not pipe.input_ended_at or pipe.closed
  end, is_stubborn and t.timeout_ms or t:scaled(LEAST_PATIENCE_MS))
  if pipe.killed_at and is_stubborn then
    t:renew_deadline()
    t:wait(function()
      return pipe.closed
    end, 2 * t.timeout_ms)
  end
  local was_left = not pipe.closed
  pipe:exit(0)
  return was_left
end

---@param t Context
---@param is_stubborn boolean
---@return Pipe
---@return Command closing
---@return boolean was_left running
local function close_client(t, is_stubborn)
  local server, was_left = t:server(), false
  -- An application may close as soon as it has the list.
  server:once("tools/list", function(call)
    call.stdio.lingers = true
    if further.is_due(t) then
      call.stdio:ignore_signals()
    end
    call:default()
    was_left = linger(t, assert(call.stdio), is_stubborn)
  end)
  local connection = t:control(t.subject:connect(server))
  local listed = connection:request("tools/list")
  local pipe = assert(t:arrived(server:received("tools/list")[1]).stdio)
  if not pipe.input_ended_at then
    t:control(listed)
  end
  local closing = connection:shut_down()
  coroutines.wait(function()
    return pipe.closed
  end)
  return pipe, closing, was_left
end

return scenario {
  title = "The client closes, and the server is slow to exit or never does",
  since = "2024-11-05",
  transport = "stdio",
  checks = { "stdio:shutdown:closes-input-first" },
  run = function(t)
    automated(t, "have a server that outlasts its input")
    -- Waiting for force takes a client seconds, and the revisions of one era do not differ in it.
    local is_stubborn = protocol.is_between(t.revision, protocol.LEGACY) or further.is_due(t)
    for attempt = 1, ATTEMPTS do
      local pipe, closing, was_left = close_client(t, is_stubborn)

      local ended_at, killed_at = pipe.input_ended_at, pipe.killed_at
      -- The end of input may be noticed late, so it stands for the start only when every attempt has agreed.
      local began_at = attempt == ATTEMPTS and ended_at or closing.began_at
      local waited_ms = killed_at and began_at and killed_at - began_at or math.huge
      local check = t:check("stdio:shutdown:closes-input-first", closing)
        :that(
          ended_at,
          "the server's input is closed",
          killed_at and "a signal came first" or "it stayed open"
        )
        :that(waited_ms >= LEAST_PATIENCE_MS, "time to exit", ("a signal after %.0f ms"):format(waited_ms))
        :that(killed_at or not is_stubborn, "a server that stays is ended by force", "it was left running")
        :that(
          not (is_stubborn and was_left),
          "SIGKILL for a server that outlives SIGTERM",
          "it was left running"
        )
      -- A signal right after the end of input may have passed only because the machine was slow.
      if check.broken or not killed_at or killed_at - ended_at >= LEAST_PATIENCE_MS then
        return
      end
    end
  end,
}
