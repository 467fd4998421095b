-- The checked client's methods for what a fixture draws out over several steps: changes, slow work, input and
-- tasks. Any other step may come between the parts of one.
local SlowWork = require("scenarios.lib.slow_work")
local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local coroutines = require("harness.lua.core.coroutines")
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local listening = require("scenarios.lib.listening")
local logs = require("harness.lua.mcp.logs")
local markers = require("scenarios.lib.checked.markers")
local polls = require("scenarios.lib.tasks.polls")
local protocol = require("harness.lua.mcp.protocol")
local stand_ins = require("harness.lua.scenario.stand_ins")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

-- A server that does one thing at a time serves nothing else until it has its answer.
local LONGEST_HELD_MS = 500
local MOST_ROUNDS = 4

---A call of a fixture that has asked for input.
---@class OpenQuestion
---@field call Call
---@field params table
---@field text string to answer with
---@field request? Message a legacy server's, while it is held
---@field is_answered? boolean

---@class OpenTask
---@field client Client
---@field id? string
---@field arguments table
---@field is_long boolean no conversation waits it out
---@field is_over? boolean

---@class CheckedServer
---@field questions OpenQuestion[]
---@field asking? OpenQuestion the one that the next input request is for
---@field works SlowWork[]
---@field tasks OpenTask[]
local Flows = {}

---@param self CheckedServer
---@param check Check
local function stop_if_broken(self, check)
  self.is_over = self.is_over or check.broken
end

---@param self CheckedServer
---@param client Client
---@param fixture string
---@param method string
---@param uri? string
---@return { notifications: Message[], is_over: fun(self: any): boolean }[] watchers that have to be told
local function watchers_of(self, client, fixture, method, uri)
  local watchers, is_subscribed = {}, false
  for _, noted in ipairs(self.noted) do
    local call, member = noted.call, protocol.FILTER_MEMBER[method]
    local honoured = get(call:acknowledgment(), "params", "notifications", member)
    watchers[#watchers + 1] = not call:is_over() and (honoured == true or values.has(honoured, uri)) and call
      or nil
    if call.client == client and call.sent.method:find("subscribe$") and noted.params.uri == uri then
      is_subscribed = call.ok and call.sent.method == "resources/subscribe"
    end
  end
  -- In a legacy revision the fixtures promise a change only to the session that makes it.
  local is_wanted = is_subscribed or not uri and self.t:has(method:match("/(%l+)/") .. ".listChanged")
  local is_due = not protocol.is_modern(client.revision) and listening.reaches_session(self.t, fixture)
  if is_due and is_wanted and client:open_stream() then
    local function is_over()
      return client.stream ~= nil and client.stream:is_over()
    end
    watchers[1] = { notifications = client.notifications, is_over = is_over }
  end
  return watchers
end

---Has a fixture change a list or a resource, and checks that each who asked is told.
---@param client Client
---@param what string "tools", "prompts", "resources", or a resource's URI
function Flows:change(client, what)
  local t, method, uri = self.t, listening.notification_of(what)
  local fixture = listening.fixture_for(what)
  local id = uri and "subscriptions:resources:updates-delivered"
    or ("subscriptions:changes:%s-announced"):format(what)
  local watchers, before = watchers_of(self, client, fixture, method, uri), {}
  for i, watcher in ipairs(watchers) do
    before[i] = #listening.heard(watcher --[[@as Client]], method, uri)
  end
  local trigger, has_changed = listening.change(t, client, fixture, uri)
  for i, watcher in ipairs(has_changed and answering.completed(trigger) and watchers or {}) do
    local told = self.is_over
      or t:wait(function()
        return listening.heard(watcher --[[@as Client]], method, uri)[before[i] + 1] or watcher:is_over()
      end)
    stop_if_broken(self, t:check(id, trigger, get(watcher, "sent") and watcher):that(told, method, "none"))
  end
end

---Calls a stand-in with a progress token, and does not wait.
---@param client Client
---@param role string
---@return Call
function Flows:use_stand_in(client, role)
  local meta = { progressToken = "own-" .. self.t.recorder:new_id() }
  meta[logs.LEVEL_KEY] = role == "logs" and protocol.is_modern(client.revision) and "debug" or nil
  return client:send("tools/call", { name = self.t:fixture(stand_ins.ROLES[role].fixtures[1]), _meta = meta })
end

---Starts work that runs until it is cancelled.
---@param client Client
---@return SlowWork
function Flows:start_work(client)
  local work = SlowWork.start(self.t, client, "work-" .. math.random(1 << 30))
  self.works[#self.works + 1], self.endless[work.call] = work, true
  return work
end

---@param work SlowWork
function Flows:cancel_work(work)
  local check = self.t:check("cancellation:work:stops", work.call)
  check:equal(work:state(), "running", "before its cancellation, the state")
  self:cancel(work.call)
  check:equal(work:state_after("running"), "stopped", "the state")
  stop_if_broken(self, check)
end

---@param question OpenQuestion
local function respond(question)
  local client, request = question.call.client, question.request
  question.request = nil
  if request then
    client:transmit(answers.respond(client, request))
  end
end

---@param client Client
function Flows:hold_questions(client)
  local answer = client.answer
  function client.answer(_, request)
    local question = self.asking
    if not (question and question.call.client == client and protocol.INPUT_CAPABILITY[request.method]) then
      return answer(client, request)
    end
    question.request, self.asking = request, nil
    coroutines.spawn(function()
      coroutines.wait(function()
        return not question.request
      end, math.min(coroutines.scaled(LONGEST_HELD_MS), self.t.timeout_ms / 2))
      self:answer_with(question)
      respond(question)
    end)
  end
end

---Puts the question's text in the answers that follow, where they have room for one.
---@param question OpenQuestion
function Flows:answer_with(question)
  local client = question.call.client
  local usual = values.merge(client, { handlers = {} }) --[[@as Client]]
  client:on(
    inputs.SAMPLING,
    values.merge(inputs.ANSWERS[inputs.SAMPLING], inputs.says("assistant", question.text))
  )
  client:on(inputs.ELICITATION, function(request)
    local result = assert(answers.result_for(usual, request))
    for name, field in pairs(values.object(get(request, "params", "requestedSchema", "properties"))) do
      local is_free = get(field, "type") == "string"
        and not (field.enum or field.oneOf or field.format or field.maxLength)
      if is_free and result.content and values.get(client.form_values, name) == nil then
        result.content[name] = question.text
      end
    end
    return result
  end)
end

---Calls a fixture that asks for input, and leaves that unanswered for now.
---@param client Client
---@param fixture string
---@param text string
---@return OpenQuestion
function Flows:ask(client, fixture, text)
  local params = answering.params(self.t, fixture)
  local question = { call = client:send("tools/call", params), params = params, text = text }
  self.questions[#self.questions + 1], self.asking, self.endless[question.call] = question, question, true
  self.by_call[question.call].markers = markers.within(text)
  question.call:wait_for(function()
    return not self.asking
  end)
  self.asking = nil
  return question
end

---@param question OpenQuestion
function Flows:answer(question)
  local first = question.call
  local call, client, was_asked = first, first.client, question.request or input_messages.asks(first.result)
  question.is_answered = true
  self:answer_with(question)
  respond(question)
  for _ = 1, MOST_ROUNDS do
    if input_messages.asks(call:wait().result) then
      call = client:send("tools/call", answers.retry_params(client, question.params, call.result))
    end
  end
  if was_asked and call:wait().response and call.status ~= 404 then
    local id = protocol.is_modern(client.revision) and "mrtr:round:completes"
      or "input:request:completes-call"
    stop_if_broken(self, answering.completes(self.t:check(id, first), call))
  end
end

---A modern server has to bear a question that is never answered, and a legacy one is waiting.
function Flows:answer_all()
  for _, question in ipairs(self.questions) do
    if not (question.is_answered or question.call:is_over()) and self:review() then
      self:answer(question)
    end
  end
end

---@param self CheckedServer
---@param task OpenTask
---@param method string
---@param params table
---@return Call
local function send_for(self, task, method, params)
  local client = task.client
  local declared = values.merge(client.capabilities, tasks.DECLARING)
  local meta = protocol.is_modern(client.revision) and { [protocol.META.client_capabilities] = declared }
    or nil
  local call = client:send(method, values.merge(params, { _meta = meta }))
  local noted = self.by_call[call]
  noted.target, noted.markers = "task", markers.within(task.arguments.label)
  return call
end

---@param client Client
---@param arguments { seconds: number, label: string } of slow_compute
---@return OpenTask task without an id if the server made none
function Flows:start_task(client, arguments)
  local task, is_modern =
    {
      client = client,
      arguments = arguments,
      is_long = arguments.seconds >= polls.LONG.seconds and not self.t:stand_in("slow_compute"),
    }, protocol.is_modern(client.revision)
  local params =
    { name = self.t:fixture("slow_compute"), arguments = arguments, task = not is_modern and {} or nil }
  local result = polls.await_handle(send_for(self, task, "tools/call", params)).result
  local id = get(result, "taskId") or get(result, "task", "taskId")
  task.id, self.tasks[#self.tasks + 1] = type(id) == "string" and id or nil, task
  return task
end

---A long task has to be working still, and a short one is followed to its result.
---@param task OpenTask
function Flows:poll_task(task)
  local t, is_modern = self.t, protocol.is_modern(self.t.revision)
  local function request(_, method)
    return send_for(self, task, method, { taskId = task.id }):wait()
  end
  local poll = task.id and request(nil, "tasks/get")
  if not (poll and poll.response) or task.is_over or poll.status == 404 then
    return
  elseif task.is_long then
    local check = t:check(is_modern and "tasks:poll:true-status" or "jsonrpc:response:answers-own-request")
    return stop_if_broken(
      self,
      check:succeeded(poll, "tasks/get"):equal(polls.status(poll), "working", "status")
    )
  end
  task.is_over = true
  if poll.ok and not is_modern then
    stop_if_broken(self, t:check("legacy-tasks:result:waits-for-end"):succeeded(request(nil, "tasks/result")))
  elseif poll.ok then
    polls.watch(t, { request = request }, task.id)
  end
end

---@param task OpenTask
function Flows:cancel_task(task)
  task.is_over = true
  if task.id and (protocol.is_modern(self.t.revision) or self.t:has("tasks.cancel")) then
    send_for(self, task, "tasks/cancel", { taskId = task.id }):wait()
  end
end

---Leaves the server with no work or subscription for this client.
---@param client Client
function Flows:leave_flows(client)
  for _, question in ipairs(self.questions) do
    if question.call.client == client then
      question.is_answered = true
      respond(question)
    end
  end
  for _, noted in ipairs(self.noted) do
    if noted.call.client == client and noted.call:acknowledgment() and self:review() then
      noted.call:abort()
    end
  end
  for _, work in ipairs(self.works) do
    if work.client == client and self:review() then
      work.call:abort()
    end
  end
  for _, task in ipairs(self.tasks) do
    if task.client == client and task.is_long and not task.is_over and self:review() then
      self:cancel_task(task)
    end
  end
end

return Flows
