-- Coroutines in blocking style on the event loop. Each runs until it waits for a condition, and the
-- conditions are tested again after every event.
local bounds = require("native.bounds")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")

local coroutines = {}

---@class Coroutine
---@field thread thread
---@field ready? fun(): any
---@field deadline? number

---@type Coroutine[]
local waiting = {}
---@type table<integer, fun(event: IoEvent)>
local watchers = {}
---Counts what may have changed a condition, so that idle coroutines are not tested in vain.
local progress = 0
local expired = false
local slowness = 1

-- At a deadline, events that have already arrived still count, but a flood cannot postpone it.
local MOST_EVENTS_WHEN_DUE = 256

---@param handle integer
---@param watcher fun(event: IoEvent)
function coroutines.watch(handle, watcher)
  watchers[handle] = watcher
end

---@param handle integer
---@param reset? boolean end a connection with a TCP reset
function coroutines.close(handle, reset)
  watchers[handle] = nil
  local close = reset and event_loop.reset or event_loop.close
  close(handle)
end

---Runs `body` beside the caller, from when the caller next waits.
---@param body function
function coroutines.spawn(body)
  waiting[#waiting + 1] = { thread = coroutine.create(body) }
  progress = progress + 1
end

---@generic T
---@param ready fun(): T?
---@param timeout_ms? number
---@return T? value what `ready` gave, or nil if the time ran out
function coroutines.wait(ready, timeout_ms)
  return ready() or coroutine.yield(ready, timeout_ms and event_loop.now() + timeout_ms) or nil
end

---Makes every wait that has a timeout run out at once, now and from now on.
function coroutines.expire()
  expired, progress = true, progress + 1
end

---Forgets the coroutines and watchers of an earlier job.
function coroutines.reset()
  waiting, watchers, expired = {}, {}, false
end

---@param timeout_ms? number the job's, which `scaled` is to follow
function coroutines.pace(timeout_ms)
  slowness = math.max((timeout_ms or 0) / bounds.DEFAULT_TIMEOUT_MS, 1)
end

---Every duration that a slow machine could make too short goes through this.
---@param ms number what is enough under the default --timeout
---@return integer ms as much more as --timeout is longer
function coroutines.scaled(ms)
  return math.ceil(ms * slowness)
end

---@param ms number
function coroutines.pause(ms)
  coroutines.wait(function() end, ms)
end

---@param routine Coroutine
---@param value any
---@return boolean finished
local function resume(routine, value)
  local ok, ready, deadline = coroutine.resume(routine.thread, value)
  if not ok then
    error(errors.failure(ready, routine.thread), 0)
  end
  routine.ready, routine.deadline = ready, deadline
  progress = progress + 1
  return coroutine.status(routine.thread) == "dead"
end

---@param due_before number coroutines whose deadline is no later give up
local function resume_ready(due_before)
  repeat
    local before, index = progress, 1
    while waiting[index] do
      local routine = waiting[index]
      local value = not routine.ready or routine.ready()
      local due = routine.deadline and (expired or routine.deadline <= due_before)
      if (value or due) and resume(routine, routine.ready and value) then
        table.remove(waiting, index)
      else
        index = index + 1
      end
    end
  until progress == before
end

---@return number?
local function next_deadline()
  local soonest
  for _, routine in ipairs(waiting) do
    if routine.deadline and (not soonest or routine.deadline < soonest) then
      soonest = routine.deadline
    end
  end
  return soonest
end

---@param is_done fun(): boolean
local function loop(is_done)
  local overdue_events = 0
  resume_ready(-math.huge)
  while not is_done() do
    local deadline, now = next_deadline(), event_loop.now()
    local event = event_loop.next(deadline and math.max(deadline - now, 0))
    if event and watchers[event.handle] then
      watchers[event.handle](event)
    end
    overdue_events = deadline and deadline <= now and overdue_events + 1 or 0
    local drained = not event or overdue_events > MOST_EVENTS_WHEN_DUE
    resume_ready(drained and deadline or -math.huge)
  end
end

---Runs `body` and the other coroutines until `body` returns or any of them raises an error.
---@param body function
---@return boolean ok
---@return any failure
function coroutines.run(body)
  local done = false
  coroutines.spawn(function()
    body()
    done = true
  end)
  local ok, failure = errors.try(loop, function()
    return done
  end)
  if not ok then
    waiting = {}
  end
  return ok, failure
end

return coroutines
