-- Connections of the client under test, whose every call is checked: that it reaches the server, and that its
-- own answer reaches the caller. docs/exploring.md has the calls.
local HeldCall = require("scenarios.lib.checked.held_call")
local Scripted = require("scenarios.lib.tasks.scripted")
local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")
local inputs = require("harness.lua.mcp.inputs")
local pages = require("scenarios.lib.pages")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local traffic = require("scenarios.lib.traffic")
local values = require("harness.lua.core.values")
local work = require("scenarios.lib.work")

local SENT = "jsonrpc:request:client:sent"
local POLL_MS = 20

---@class CheckedClient
---@field t Context
---@field connections CheckedConnection[] those that are open
---@field cancelled HeldCall[]
---@field has_sent table<string, true> the methods that have reached a server
---@field serial integer makes each answer unlike the others
---@field is_serial? boolean the client makes one call at a time
---@field retries? boolean whether the client has made a retry after input_required, once that is known
---@field is_untold? boolean the application has missed a change, and no more are waited for
---@field is_over? boolean nothing more can be learned
local CheckedClient = { CHECKS = { SENT } }
CheckedClient.__index = CheckedClient

---One client object of the SDK, and a scripted server of its own.
---@class CheckedConnection
---@field checked CheckedClient
---@field t Context
---@field options? table
---@field server Server
---@field command Command
---@field held HeldCall[]
---@field expected? { method: string, held?: HeldCall, call?: ServerCall } the next request of that method is held
---@field lost HeldCall[] those that were cut off or cancelled
---@field tasks table<string, ScriptedTask>
---@field may_give_up? boolean a stream was cut, or the server broke a rule
---@field follows_cancellation? boolean
local Connection = {}
Connection.__index = Connection

---@param t Context
---@return CheckedClient
function CheckedClient.new(t)
  driven(t, "make the calls of a generated conversation")
  return setmetatable({ t = t, connections = {}, cancelled = {}, has_sent = {}, serial = 0 }, CheckedClient)
end

---@param check Check
function CheckedClient:stop_if_broken(check)
  self.is_over = self.is_over or check.broken
end

---@return boolean can_go_on
function CheckedClient:review()
  return not self.is_over
end

---A client may make a request again that was cut off or refused.
---@param self CheckedConnection
---@param call ServerCall
---@return boolean
local function is_sent_again(self, call)
  local awaited = self.expected.held
  local is_awaited = awaited and awaited:is_like(call)
  local is_again = values.filter(self.lost, function(lost)
    return lost:is_like(call) and not (is_awaited and lost.outcome.report)
  end)[1] ~= nil
  self.may_give_up = self.may_give_up or is_again and is_awaited
  return is_again
end

---@param self CheckedConnection
local function serve(self)
  self.server:on(function(call)
    local expected = self.expected
    if
      expected
      and not expected.call
      and call.method == expected.method
      and not is_sent_again(self, call)
    then
      expected.call = call
      return true
    end
  end, function() end)
  self.server:on(function(call)
    return self.tasks[call.params.taskId]
  end, function(call)
    self.tasks[call.params.taskId]:answer(call)
  end)
end

---@param options? { input?: boolean, tasks?: boolean } it declares all the input that it can give, or tasks
---@return CheckedConnection
function CheckedClient:connect(options)
  local t, capabilities, answers = self.t, {}, {}
  for method, name in pairs(values.get(options, "input") and protocol.INPUT_CAPABILITY or {}) do
    if t:has(name) and inputs.capabilities(t.revision)[name] then
      capabilities[name], answers[method] = {}, inputs.ANSWERS[method]
    end
  end
  local of_tasks = protocol.is_modern(t.revision) and tasks.DECLARING or { tasks = {} }
  capabilities = values.merge(capabilities, values.get(options, "tasks") and of_tasks or nil)
  local connection = setmetatable(
    { checked = self, t = t, options = options, server = t:server(), held = {}, lost = {}, tasks = {} },
    Connection
  )
  work.declare(connection.server, "first", "second")
  serve(connection)
  connection.command =
    t.subject:connect(connection.server, { capabilities = capabilities, answers = answers })
  local listed = connection.command:request("tools/list")
  if self.has_sent.connect then
    self:stop_if_broken(t:check(SENT):succeeded(listed, "as on an earlier connection, the first tools/list"))
  else
    self.has_sent.connect = t:control(listed).ok
  end
  table.insert(self.connections, connection)
  return connection
end

---Holds the next request of a method.
---@param method string
---@param outcome Command the call that is to make it
---@param held? HeldCall
---@return ServerCall? call nil if the call ended first, or the time ran out
function Connection:expect(method, outcome, held)
  local t, expected = self.t, { method = method, held = held }
  local function has_come()
    return expected.call or outcome.report
  end
  self.expected = expected
  t:renew_deadline()
  local others = values.filter(self.held, function(other)
    return other ~= held
  end)
  if others[1] and (self.checked.is_serial or not t:wait(has_come, traffic.grace_ms(t))) then
    self.checked.is_serial = true
    for _, other in ipairs(others) do
      other:answer()
    end
  end
  if not self.checked.is_over then
    t:wait(has_come)
  end
  self.expected = nil
  return expected.call
end

---@param self CheckedConnection
---@param held HeldCall one that never reached the server
local function judge_unsent(self, held)
  local outcome, t = held.outcome, self.t
  local is_cached = outcome.ok and held.method == "resources/read"
  if self.checked.is_over or is_cached or values.get(outcome.report, "message", "unsupported") then
    return
  elseif self.may_give_up and outcome.report then
    self.checked.is_over = true
  elseif not self.checked.has_sent["tools/call"] and not self.checked.has_sent[held.method] then
    t:arrived(nil)
  else
    local id = held.follows_cancellation and "cancellation:race:survived" or SENT
    local observed = outcome.report and "none, and the call ended in " .. outcome:describe() or "none in time"
    self.checked:stop_if_broken(t:check(id, outcome):that(false, "a request for " .. held.method, observed))
  end
end

---Has the application make a call, which the server holds until it is told what to do.
---@param method string
---@param params table
---@param options? RequestOptions|{ task?: boolean }
---@return HeldCall
function Connection:send(method, params, options)
  local t, held = self.t, HeldCall.new(self, method, params)
  held.follows_cancellation, self.follows_cancellation = self.follows_cancellation, nil
  if self.checked.is_over then
    return held
  end
  held.outcome = self.command:send(method, params, options)
  held.call = self:expect(method, held.outcome, held)
  if not held.call then
    judge_unsent(self, held)
    return held
  end
  self.checked.has_sent[method] = true
  table.insert(self.held, held)
  local check, sent = t:check(SENT, held.outcome, held.call), held.call.params
  for _, key in ipairs(values.keys(params)) do
    check:equal(sent[key] or key == "arguments" and {} or nil, params[key], key)
  end
  self.checked:stop_if_broken(check)
  self.checked:stop_if_broken(
    t:check("mrtr:retry:no-leak", held.call)
      :equal(sent.requestState, nil, "requestState")
      :equal(sent.inputResponses or {}, {}, "inputResponses")
  )
  if
    values.get(options, "task")
    and (sent.task or tasks.has_extension(held.call.message:capabilities("client")))
  then
    local id = ("5c1d7e52-94b3-4f0a-a6d8-%012d"):format(held.serial)
    held.task = Scripted.new(t, { id = id, steps = { { status = "working", interval = POLL_MS } } })
    self.tasks[id] = held.task
    held.call:result(held.task:handle())
  end
  return held
end

---A call that is answered at once.
---@param method string
---@param params table
---@param form? AnswerForm
function Connection:request(method, params, form)
  self:send(method, params):answer(form)
end

---Answers all that is held before waiting for any outcome, the latest first.
function Connection:answer_all()
  local all = table.move(self.held, 1, #self.held, 1, {})
  for i = #all, 1, -1 do
    all[i]:respond({})
  end
  for _, held in ipairs(all) do
    held:judge({})
  end
end

---@param method string
---@param layout Page[]
function Connection:list(method, layout)
  if self.checked.is_serial then
    self:answer_all()
  end
  local before = #self.server:received(method)
  local listed = pages.serve(self.server, method, layout)
  local outcome, names = pages.gather(self.command, method)
  -- A client may keep a legacy listing until it is told of a change.
  if
    (self.server:received(method)[before + 1] or not outcome.ok) and not (self.may_give_up and outcome.error)
  then
    local check = self.t:check("pagination:pages:followed-to-end"):succeeded(outcome, "the listing")
    self.checked:stop_if_broken(check:equal(names, listed, "the entries"))
  end
end

---@class CheckedSubscription
---@field command Command
---@field call? ServerCall

---@param filter table
---@return CheckedSubscription
function Connection:listen(filter)
  local subscription = self.command:follow({ command = "listen", filter = filter })
  local call = self:expect("subscriptions/listen", subscription)
  if call then
    call:default()
    local id = call.stdio and "subscriptions:listen:client:correlates" or "jsonrpc:response:matched-by-id"
    local check = self.t:check(id, call)
    self.checked:stop_if_broken(check:received(subscription:wait(), { filter = filter }))
  end
  return { command = subscription, call = call }
end

---@param subscription CheckedSubscription
---@param by "client"|"server"
function Connection:end_listen(subscription, by)
  local call = subscription.call
  if call and by == "server" then
    call:result()
  elseif call then
    subscription.command:cancel()
    self.t:wait(function()
      return not call:is_open()
    end, traffic.grace_ms(self.t))
  end
end

---Announces a change. Only a profile obliges a client to tell its application, so the conversation goes on.
---@param method string
function Connection:publish(method)
  local t, is_modern = self.t, protocol.is_modern(self.t.revision)
  local function count()
    return #values.filter(held_calls.events(self.command, "notification"), function(said)
      return said.method == method
    end)
  end
  local is_wanted = not is_modern and self.server:outlet(0)
    or values.filter(self.server.subscriptions, function(listen)
      return listen:is_open() and listen:wants(method)
    end)[1]
  local before = count()
  self.server:publish(method)
  if is_wanted and not self.checked.is_untold and not self.may_give_up then
    local told = t:wait(function()
      return count() > before
    end, traffic.grace_ms(t))
    self.checked.is_untold = not told
    t:check("subscriptions:changes:reach-application")
      :that(told, "the application gets " .. method, "it does not")
  end
end

---Closes it, with whatever it has under way.
function Connection:close()
  self.held = {}
  self.checked.connections = values.filter(self.checked.connections, function(other)
    return other ~= self
  end)
  self.command:close()
end

---Answers what is held, shows that each connection still works, and looks for answers that came too late.
function CheckedClient:finish()
  for _, connection in ipairs(self.connections) do
    if not self.is_over then
      connection:answer_all()
    end
    if not self.is_over then
      connection:request("tools/call", held_calls.PARAMS)
    end
  end
  for _, held in ipairs(self.cancelled) do
    local has_reached = values.covers(held.outcome.result, held:result({}))
    self.t
      :check("cancellation:response:late-is-ignored", held.call, held.outcome)
      :that(not has_reached, "the late result reaches no caller", "it reached one")
  end
end

return CheckedClient
