-- Edits that serve for tasks of both kinds, in both roles.
local Job = require("peers.tasks.job")
local Pursuit = require("peers.tasks.pursuit")
local edits = require("tests.faults.edits")
local following = require("peers.reference.layers.tasks")
local server_takes = require("tests.faults.server_takes")
local values = require("harness.runtime.values")

local shared = {}

---Nothing about tasks depends on the transport, unless an overlay names one.
---@param revision string the one to play, unless an overlay names another
---@param ... Overlay[]
---@return Overlay[]
function shared.trials(revision, ...)
  local all = {}
  for _, overlays in ipairs({ ... }) do
    for _, overlay in ipairs(overlays) do
      all[#all + 1] = values.merge({ revision = revision, transport = "stdio" }, overlay)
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

---@param edit fun(task: table, job: Job)
function shared.summaries(edit)
  return edits.wrapping(Job, "summary", function(original, job)
    local task = original(job)
    edit(task, job)
    return task
  end)
end

---@param make fun(count: integer): string
function shared.ids(make)
  local count = 0
  return edits.wrapping(Job, "new_id", function()
    count = count + 1
    return make(count)
  end)
end

shared.numbering = shared.ids(function(count)
  return ("00000000-0000-4000-8000-%012d"):format(count)
end)

---@param edit fun(method: string, params: table, pursuit: Pursuit): Ending? what to pretend came back
function shared.asking(edit)
  return edits.wrapping(Pursuit, "new", function(original, options)
    local pursuit = original(options)
    function pursuit.ask(method, params)
      return edit(method, params, pursuit) or options.ask(method, params)
    end
    return pursuit
  end)
end

shared.hurrying = edits.wrapping(Pursuit, "rest", function() end)

shared.keeping_first_interval = edits.wrapping(Pursuit, "rest", function(original, pursuit, task)
  pursuit.first = pursuit.first or task
  original(pursuit, pursuit.first)
end)

shared.polling_once = edits.wrapping(Pursuit, "act_on", function(original, pursuit, task)
  return original(pursuit, task) or { error = { message = "the task is not ready" } }
end)

shared.cancelling_the_call = edits.wrapping(
  following,
  "follow",
  function(original, application, command, task)
    local call = application.calls[command.id]
    Pursuit.give_up = function()
      application.client:notify("notifications/cancelled", { requestId = call.id })
      return { error = { message = "given up" } }
    end
    return original(application, command, task)
  end
)

return shared
