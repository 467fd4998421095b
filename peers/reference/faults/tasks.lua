-- Edits that serve for tasks of both kinds, in both roles.
local Poller = require("peers.tasks.poller")
local Task = require("peers.tasks.task")
local edits = require("peers.reference.faults.edits")
local following = require("peers.reference.layers.tasks")
local server_takes = require("peers.reference.faults.server_takes")
local values = require("harness.lua.core.values")

local shared = {}

---Nothing about tasks depends on the transport, unless a mutation names one.
---@param revision string the one to play, unless a mutation names another
---@param ... Mutation[]
---@return Mutation[]
function shared.mutations(revision, ...)
  local all = {}
  for _, mutations in ipairs({ ... }) do
    for _, mutation in ipairs(mutations) do
      all[#all + 1] = values.merge({ revision = revision, transport = "stdio" }, mutation)
    end
  end
  return all
end

---@param method string
---@param act fun(call: ServerCall): any true if it has dealt with the call
function shared.taking(method, act)
  return server_takes(function(call)
    return call.method == method and act(call)
  end)
end

---@param code integer
function shared.refusing(code)
  return function(call)
    call:error(code)
    return true
  end
end

---@param status string
---@param edit fun(task: table)
function shared.polls(status, edit)
  return edits.server_results("tasks/get", function(result)
    if result.status == status then
      edit(result)
    end
  end)
end

---@param edit fun(summary: table, task: Task)
function shared.summaries(edit)
  return edits.wrapping(Task, "summary", function(original, task)
    local summary = original(task)
    edit(summary, task)
    return summary
  end)
end

---@param make fun(count: integer): string
function shared.ids(make)
  local count = 0
  return edits.wrapping(Task, "new_id", function()
    count = count + 1
    return make(count)
  end)
end

shared.numbering = shared.ids(function(count)
  return ("00000000-0000-4000-8000-%012d"):format(count)
end)

---@param edit fun(method: string, params: table, poller: Poller): Ending? what to pretend came back
function shared.asking(edit)
  return edits.wrapping(Poller, "new", function(original, options)
    local poller = original(options)
    function poller.ask(method, params)
      return edit(method, params, poller) or options.ask(method, params)
    end
    return poller
  end)
end

shared.hurrying = edits.wrapping(Poller, "rest", function() end)

shared.keeping_first_interval = edits.wrapping(Poller, "rest", function(original, poller, task)
  poller.first = poller.first or task
  original(poller, poller.first)
end)

shared.polling_once = edits.wrapping(Poller, "act_on", function(original, poller, task)
  return original(poller, task) or { error = { message = "the task is not ready" } }
end)

shared.cancelling_the_call = edits.wrapping(
  following,
  "follow",
  function(original, application, command, task)
    local call = application.calls[command.id]
    Poller.give_up = function()
      application.client:notify("notifications/cancelled", { requestId = call.id })
      return { error = { message = "given up" } }
    end
    return original(application, command, task)
  end
)

return shared
