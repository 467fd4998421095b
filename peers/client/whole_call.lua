-- Calls a tool as a host does, to its final outcome: through input rounds, and as a task if it has to be.
local Poller = require("peers.tasks.poller")
local answers = require("peers.client.answers")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local MOST_ROUNDS = 10

---@class WholeOutcome: Outcome
---@field first Call
---@field last Call
---@field status? integer
---@field asked any[] the input requests of its rounds and of its task
---@field was_task? boolean
---@field is_unfinished? boolean its task did not end, or its rounds
local Outcome = {}
Outcome.__index = Outcome

---@return string
function Outcome:describe()
  if self.ok then
    return "the result " .. values.show(self.result)
  end
  return self.was_task and "a task that ended in " .. values.show(self.error) or self.last:describe()
end

---@return Evidence[]
function Outcome:evidence()
  local evidence = self.first:evidence()
  for _, line in ipairs(self.last ~= self.first and self.last:evidence() or {}) do
    evidence[#evidence + 1] = line
  end
  return evidence
end

---@param self WholeOutcome
---@param task table
local function follow_task(self, task)
  local client = self.first.client
  local ending = Poller.new({
    is_modern = protocol.is_modern(client.revision),
    timeout_ms = client.timeout_ms,
    ask = function(method, params)
      self.last = client:request(method, params)
      return self.last
    end,
    answer = function(request)
      table.insert(self.asked, request)
      return (answers.result_for(client, request))
    end,
  }):follow(task)
  self.was_task, self.result, self.error = true, ending.result, ending.error
  self.is_unfinished = self.result == nil and values.get(self.error, "code") == nil
end

---@param client Client at 2026-07-28 it gets a task only if it declares them
---@param tool? table as it is listed
---@param params table
---@param send? fun(params: table): Call waits for the answer; by default as `request` does
---@return WholeOutcome
return function(client, tool, params, send)
  send = send or function(round)
    return client:request("tools/call", round, { deliberate = true })
  end
  local needs_task = protocol.revision(client.revision).core_tasks and tasks.support_of(tool) == "required"
  local first = send(values.merge(params, { task = needs_task and {} or nil }))
  local self = setmetatable({ first = first, last = first, asked = {} }, Outcome)
  for _ = 1, MOST_ROUNDS do
    local result = self.last.result
    self.is_unfinished = values.get(result, "resultType") == "input_required"
    if not self.is_unfinished then
      break
    end
    for _, request in pairs(values.object(result.inputRequests)) do
      table.insert(self.asked, request)
    end
    self.last = send(answers.retry_params(client, params, result))
  end
  self.result, self.error, self.status = self.last.result, self.last.error, self.last.status
  local task = values.get(self.result, "resultType") == "task" and self.result
    or (needs_task or params.task) and values.get(self.result, "task")
  if type(values.get(task, "taskId")) == "string" then
    follow_task(self, task)
  end
  self.ok = self.result ~= nil
  return self
end
