-- A task of either kind that the harness runs for the subject. Each poll finds it one step further on.
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

---@class TaskStep
---@field status string
---@field interval? integer for the next poll
---@field inputRequests? table<string, table> it stays at this step until they are answered

---@class TaskScript
---@field vanishes? boolean it is deleted once it is cancelled
---@field steps TaskStep[] the last one lasts
---@field id? string
---@field ending? Ending by default, that of a tool which says "done"
---@field ttl? integer
---@field support? string the tool's taskSupport

---@class ScriptedTask: TaskScript
---@field t Context
---@field id string
---@field ending Ending
---@field is_modern boolean
---@field created string
---@field position integer
---@field polls { at: number, interval: number }[] when each was answered, and what it asked for
---@field updates { key: string, answer: any, call: ServerCall }[]
---@field is_started? boolean
---@field is_seen_out? boolean the requestor has been given its end
---@field is_gone? boolean
---@field fetched_at? string its status when tasks/result first came
---@field is_cancelled? boolean
local Scripted = {}
Scripted.__index = Scripted

local INTERVAL_MS = 2

Scripted.CALL = { name = "test_simple_text", arguments = {} }
Scripted.DONE = builders.tool_result("done")
Scripted.WORKING = { status = "working" }
Scripted.COMPLETED = { status = "completed" }

---@param t Context
---@param script TaskScript
---@return ScriptedTask
function Scripted.new(t, script)
  return setmetatable(
    values.merge(
      {
        id = ("5c1d7e52-94b3-4f0a-a6d8-%012x"):format(t.recorder:new_id()),
        ending = { result = Scripted.DONE },
      },
      script,
      {
        t = t,
        is_modern = protocol.is_modern(t.revision),
        created = tasks.now(),
        position = 0,
        polls = {},
        updates = {},
      }
    ),
    Scripted
  )
end

---@return TaskStep
function Scripted:step()
  return self.is_cancelled and { status = "cancelled" } or self.steps[self.position] or Scripted.WORKING
end

---@return table task
function Scripted:state()
  local step = self:step()
  return {
    taskId = self.id,
    status = step.status,
    statusMessage = step.status == "failed" and "The work went wrong" or nil,
    createdAt = self.created,
    lastUpdatedAt = tasks.now(),
    [self.is_modern and "ttlMs" or "ttl"] = self.ttl or 600000,
    [self.is_modern and "pollIntervalMs" or "pollInterval"] = step.interval or INTERVAL_MS,
  }
end

---@return table result
function Scripted:handle()
  self.is_started = true
  return self.is_modern and values.merge(self:state(), { resultType = "task" }) or { task = self:state() }
end

---@param key string
---@return table[] updates those that answer it
function Scripted:answers_to(key)
  return values.filter(self.updates, function(update)
    return update.key == key
  end)
end

---@return boolean
function Scripted:is_waiting()
  for key in pairs(self:step().inputRequests or {}) do
    if not self:answers_to(key)[1] then
      return true
    end
  end
  return false
end

---@return table result
function Scripted:poll()
  self.position = math.min(self.position + (self:is_waiting() and 0 or 1), #self.steps)
  local step = self:step()
  table.insert(self.polls, { at = event_loop.now(), interval = step.interval or INTERVAL_MS })
  self.is_seen_out = self.is_seen_out or tasks.TERMINAL[step.status]
  local has_ending = self.is_modern and (step.status == "completed" or step.status == "failed")
  return values.merge(self:state(), { inputRequests = step.inputRequests }, has_ending and self.ending or nil)
end

---Brings the task to its last step, as a tasks/result that has waited would find it.
---@return Ending
function Scripted:fetch()
  self.position, self.is_seen_out = #self.steps, true
  if self.is_cancelled then
    return { error = { code = protocol.INVALID_PARAMS, message = "The task was cancelled" } }
  end
  return self.ending.result and { result = tasks.tagged(self.ending.result, self.id) } or self.ending
end

---@return table result
function Scripted:cancel()
  self.is_cancelled = self.is_cancelled or not tasks.TERMINAL[self:step().status]
  return self.is_modern and {} or self:state()
end

---@param call ServerCall
---@return table result
function Scripted:update(call)
  for key, answer in pairs(values.object(call.params.inputResponses)) do
    table.insert(self.updates, { key = key, answer = answer, call = call })
  end
  return {}
end

---@param call ServerCall
function Scripted:answer(call)
  if call.method == "tasks/result" then
    coroutines.wait(function()
      return self.is_cancelled or tasks.TERMINAL[self.steps[#self.steps].status]
    end)
  end
  local acts = { ["tasks/get"] = self.poll, ["tasks/cancel"] = self.cancel, ["tasks/update"] = self.update }
  local ending = call.params.taskId ~= self.id and { error = { code = protocol.INVALID_PARAMS } }
    or acts[call.method] and { result = acts[call.method](self, call) }
    or self:fetch()
  if ending.error then
    call:error(ending.error.code, ending.error)
  else
    call:result(ending.result)
  end
end

---A server that makes this task of a call of its one tool, if the client allows.
---@param options? ServerOptions
---@return Server
function Scripted:server(options)
  local tool = builders.tool(function(call)
    local is_wanted = tasks.has_extension(call.message:capabilities("client")) and call.modern
      or call.params.task ~= nil and not call.modern
    -- A client that calls again gets the same task, which no real server would give it.
    call.deliberate = self.is_started
    call:result(is_wanted and self:handle() or Scripted.DONE)
  end)
  tool.listed.execution = not self.is_modern and { taskSupport = self.support or "optional" } or nil
  local server = self.t:server(values.merge({ tools = { [Scripted.CALL.name] = tool } }, options))
  for _, method in ipairs({ "tasks/get", "tasks/cancel", self.is_modern and "tasks/update" or "tasks/result" }) do
    server:on(method, function(call)
      self:answer(call)
    end)
  end
  return server
end

---Connects the client under test, and has it list the tools.
---@param server Server
---@param options? ConnectOptions
---@return Command connection
function Scripted:connect(server, options)
  local t, feature = self.t, self.is_modern and "tasks-extension" or "tasks"
  if not t:has(feature) then
    t:not_applicable("the driver lacks the feature " .. feature)
  end
  local declared =
    values.merge(values.get(options, "capabilities"), self.is_modern and tasks.DECLARING or { tasks = {} })
  local connection = t:control(t.subject:connect(server, values.merge(options, { capabilities = declared })))
  t:control(connection:request("tools/list"))
  return connection
end

---Has the client call the tool and follow its task, without waiting for the outcome.
---@param connection Command
---@param options? RequestOptions
---@return Command
function Scripted:call(connection, options)
  local outcome = connection:send("tools/call", Scripted.CALL, values.merge(options, { task = true }))
  self.t:wait(function()
    return self.is_started or outcome.report
  end)
  if not self.is_started then
    self.t:control(outcome:wait())
    self.t:skip("needs the client to ask for a task")
  end
  return outcome
end

---Waits for the client to be done with the task, in one way or another.
---@param outcome Command
---@return Command outcome
function Scripted:settle(outcome)
  local is_done = self.t:wait(function()
    return self.is_seen_out or self.is_cancelled or outcome.report
  end)
  return outcome:wait(not is_done and 0 or nil)
end

return Scripted
