-- The harness as the requestor of tasks of 2025-11-25, whichever role the subject has. A server runs
-- its fixtures as tasks, and a client its answers to sampling and elicitation.
local coroutines = require("harness.lua.core.coroutines")
local inputs = require("harness.lua.mcp.inputs")
local polls = require("scenarios.lib.tasks.polls")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

---@alias WorkKind "short"|"brief"|"long"|"error"|"tool-error"|"input"

---@class Requestor
---@field t Context
---@field offer table the subject's tasks capability
---@field work { method: string, params: table } the request that it runs as a task
---@field is_stand_in? boolean its result may differ each time, and it may run only as a task
---@field client? Client if the subject is a server
---@field call? ServerCall if it is a client: a request of its own, within which it is asked
local Requestor = {}
Requestor.__index = Requestor

Requestor.ERROR = { code = -32603, message = "The work broke down", data = { step = 1 } }

-- Long enough for a request to arrive while the task runs.
local BRIEF_MS = 100
local MOST_PAGES = 2000

local FIXTURES = {
  short = { name = "slow_compute", arguments = polls.SHORT },
  brief = { name = "slow_compute" },
  long = { name = "slow_compute", arguments = polls.LONG },
  error = { name = "protocol_error_job", arguments = {} },
  ["tool-error"] = { name = "failing_job", arguments = {} },
  input = { name = "confirm_delete", arguments = { filename = "nothing" } },
}

local IS_ALSO_CALLED_PLAINLY = { brief = true, error = true }

local CLIENT_WORK = { short = {}, long = { ms = 60000 }, error = { error = Requestor.ERROR } }

---A request to a client, as an outcome.
---@class Question: Outcome
---@field is_over? boolean
---@field response? Message
local Question = {}
Question.__index = Question

---@return Question self
function Question:wait()
  coroutines.wait(function()
    return self.is_over
  end)
  return self
end

---@return string
function Question:describe()
  return self.ok and "a result" or self.error and "error " .. values.show(self.error) or "no response in time"
end

---@return Evidence[]
function Question:evidence()
  local response = self.response
  return response and { assert(response.request):evidence()[1], response:evidence()[1] } or {}
end

---Has a client make a call, and keeps that open, so that there is a way to ask it things.
---@param t Context
---@param options ConnectOptions
---@return Requestor
function Requestor.of_client(t, options)
  local server = t:server()
  server:on("tools/call", function() end)
  t:control(t.subject:connect(server, options))
    :send("tools/call", { name = "test_simple_text", arguments = {} })
  local call = t:arrived(server:await("tools/call"))
  local offer = values.object(values.get(call.message:capabilities("client"), "tasks"))
  return setmetatable({ t = t, call = call, offer = offer }, Requestor)
end

---@param t Context
---@param kind WorkKind
---@param request table
---@return Requestor
local function of_receiving_client(t, kind, request)
  local self = Requestor.of_client(t, {
    capabilities = { sampling = {}, elicitation = {}, tasks = tasks.CLIENT_OFFER },
    answers = { [request.method] = inputs.ANSWERS[request.method] },
    task_work = kind == "brief" and { ms = t:scaled(BRIEF_MS) } or CLIENT_WORK[kind],
  })
  if not tasks.takes({ tasks = self.offer }, request.method) then
    t:not_applicable("the client does not declare tasks for " .. request.method)
  end
  self.work = request
  return self
end

---@param client Client
---@param name string
---@return any
local function support_of(client, name)
  return tasks.support_of(values.filter(client:list("tools/list", "tools"), function(tool)
    return values.get(tool, "name") == name
  end)[1])
end

---@param t Context
---@param kind WorkKind
---@param options? { request?: table, fixture?: string, headers?: string[] }
---@return Requestor
function Requestor.new(t, kind, options)
  options = options or {}
  if t.job.role == "client" then
    return of_receiving_client(t, kind, options.request or inputs.SAMPLE)
  elseif not tasks.takes(t.capabilities, "tools/call") then
    t:not_applicable("the server does not declare tasks for tools/call")
  end
  local params = values.merge(FIXTURES[kind], { name = t:fixture(options.fixture or FIXTURES[kind].name) })
  params.arguments = params.arguments or { seconds = t:scaled(BRIEF_MS) / 1000, label = "brief" }
  local client = t:client({ capabilities = { elicitation = {}, tasks = {} }, headers = options.headers })
  local own = values.get(t:stand_in(params.name), "calls", 1, "tool")
  local support = support_of(client, own or params.name)
  if support == "forbidden" or (support == "required" and IS_ALSO_CALLED_PLAINLY[kind] and not own) then
    t:skip(('needs %s to have the taskSupport "optional"'):format(own or params.name))
  end
  local work = { method = "tools/call", params = params }
  return setmetatable(
    { t = t, offer = t.capabilities.tasks, work = work, client = client, is_stand_in = own ~= nil },
    Requestor
  )
end

---@param method string
---@param params table
---@param is_deliberate? boolean
---@return Call|Question
function Requestor:send(method, params, is_deliberate)
  if self.client then
    return self.client:send(method, params, { deliberate = is_deliberate })
  end
  local question, call = setmetatable({}, Question), assert(self.call)
  coroutines.spawn(function()
    call.deliberate = is_deliberate
    local response = call:ask(method, params)
    question.response, question.is_over = response, true
    question.result, question.error = values.get(response, "result"), values.get(response, "error")
    question.ok = question.result ~= nil
  end)
  return question
end

---@param method string
---@param params table
---@param is_deliberate? boolean
---@return Call|Question
function Requestor:request(method, params, is_deliberate)
  return self:send(method, params, is_deliberate):wait()
end

---@param more? table further members of the params
---@return Call|Question
function Requestor:ask_for_task(more)
  local params = values.merge(self.work.params, { task = { ttl = 60000 } }, more)
  local sent = self:send(self.work.method, params)
  return params.arguments == polls.LONG and polls.await_handle(sent --[[@as Call]]) or sent:wait()
end

---@param created? Outcome the answer to `ask_for_task`, if that has been called
---@return string id
function Requestor:start(created)
  local id = values.get(self.t:control(created or self:ask_for_task()).result, "task", "taskId")
  if type(id) ~= "string" then
    self.t:skip("needs a task with an id")
  end
  return id
end

---@return Message[] notifications of progress that the subject has sent
function Requestor:progress()
  local found = {}
  for _, sent in ipairs(self.client and self.client.notifications or self.call.server:received()) do
    found[#found + 1] = sent.method == "notifications/progress" and (sent.message or sent) or nil
  end
  return found
end

---@return table<any, true> ids of all the tasks that tasks/list finds
---@return Outcome page the last
function Requestor:list()
  local found, cursor, page = {}, nil, nil
  for _ = 1, MOST_PAGES do
    page = self.t:control(self:request("tasks/list", { cursor = cursor }))
    for _, task in ipairs(values.array(values.get(page.result, "tasks"))) do
      found[values.get(task, "taskId") or false] = true
    end
    cursor = values.get(page.result, "nextCursor")
    if type(cursor) ~= "string" then
      break
    end
  end
  if type(cursor) == "string" then
    local reason = ("tasks/list did not end within %d pages"):format(MOST_PAGES)
    self.t:miss(reason)
    self.t:skip(reason)
  end
  return found, assert(page)
end

---@param made string[] ids of tasks, which have to be listed if they can be polled
function Requestor:check_listing(made)
  if not (self.offer.list and made[1]) then
    return
  end
  local listed, last_page = self:list()
  for _, id in ipairs(made) do
    local poll = self:request("tasks/get", { taskId = id })
    if poll.ok then
      self.t:check("legacy-tasks:list:complete", last_page, poll):that(
        listed[id],
        ("the task %s in the listing"):format(values.show(id)),
        "the listing ended without it"
      )
    end
  end
end

---Lets a client's own call end.
function Requestor:finish()
  if self.call then
    self.call.deliberate = nil
    self.call:default()
  end
end

return Requestor
