-- Coroutines in blocking style on the hub. A task runs until it waits for a condition; conditions
-- are tested again after every event.
local hub = require("native.io")
local locate = require("harness.runtime.locate")

local tasks = {}

---@class Task
---@field thread thread
---@field ready? fun(): any
---@field deadline? number

---@type Task[]
local waiting = {}
---@type table<integer, fun(event: IoEvent)>
local watchers = {}
---Counts what may have changed a condition, so that idle tasks are not tested in vain.
local progress = 0
local expired = false
local slowness = 1

local USUAL_TIMEOUT_MS = 5000

-- At a deadline, events that have already arrived still count, but a flood cannot postpone it.
local MOST_EVENTS_WHEN_DUE = 256

---@param handle integer
---@param watcher fun(event: IoEvent)
function tasks.watch(handle, watcher)
  watchers[handle] = watcher
end

---@param handle integer
---@param reset? boolean end a connection with a TCP reset
function tasks.close(handle, reset)
  watchers[handle] = nil
  local close = reset and hub.reset or hub.close
  close(handle)
end

---Runs `body` beside the caller, from when the caller next waits.
---@param body function
function tasks.spawn(body)
  waiting[#waiting + 1] = { thread = coroutine.create(body) }
  progress = progress + 1
end

---@generic T
---@param ready fun(): T?
---@param timeout_ms? number
---@return T? value what `ready` gave, or nil if the time ran out
function tasks.wait(ready, timeout_ms)
  return ready() or coroutine.yield(ready, timeout_ms and hub.now() + timeout_ms) or nil
end

---Makes every wait that has a timeout run out at once, now and from now on.
function tasks.expire()
  expired, progress = true, progress + 1
end

---Forgets the tasks and watchers of an earlier job.
function tasks.reset()
  waiting, watchers, expired = {}, {}, false
end

---@param timeout_ms? number the job's, which `scaled` is to follow
function tasks.pace(timeout_ms)
  slowness = math.max((timeout_ms or 0) / USUAL_TIMEOUT_MS, 1)
end

---Every duration that a slow machine could make too short goes through this.
---@param ms number what is enough under the default --timeout
---@return integer ms as much more as --timeout is longer
function tasks.scaled(ms)
  return math.ceil(ms * slowness)
end

---@param ms number
function tasks.pause(ms)
  tasks.wait(function() end, ms)
end

---@param task Task
---@param value any
---@return boolean finished
local function resume(task, value)
  local ok, ready, deadline = coroutine.resume(task.thread, value)
  if not ok then
    error(locate.failure(ready, task.thread), 0)
  end
  task.ready, task.deadline = ready, deadline
  progress = progress + 1
  return coroutine.status(task.thread) == "dead"
end

---@param due_before number tasks whose deadline is no later give up
local function resume_ready(due_before)
  repeat
    local before, index = progress, 1
    while waiting[index] do
      local task = waiting[index]
      local value = not task.ready or task.ready()
      local due = task.deadline and (expired or task.deadline <= due_before)
      if (value or due) and resume(task, task.ready and value) then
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
  for _, task in ipairs(waiting) do
    if task.deadline and (not soonest or task.deadline < soonest) then
      soonest = task.deadline
    end
  end
  return soonest
end

---@param is_done fun(): boolean
local function loop(is_done)
  local overdue_events = 0
  resume_ready(-math.huge)
  while not is_done() do
    local deadline, now = next_deadline(), hub.now()
    local event = hub.next(deadline and math.max(deadline - now, 0))
    if event and watchers[event.handle] then
      watchers[event.handle](event)
    end
    overdue_events = deadline and deadline <= now and overdue_events + 1 or 0
    local drained = not event or overdue_events > MOST_EVENTS_WHEN_DUE
    resume_ready(drained and deadline or -math.huge)
  end
end

---Runs `body` and the other tasks until `body` returns or any of them raises an error.
---@param body function
---@return boolean ok
---@return any failure
function tasks.run(body)
  local done = false
  tasks.spawn(function()
    body()
    done = true
  end)
  local ok, failure = locate.try(loop, function()
    return done
  end)
  if not ok then
    waiting = {}
  end
  return ok, failure
end

return tasks
