-- Edits that serve for tasks of both kinds, in both roles.
local Job = require("peers.tasks.job")
local Pursuit = require("peers.tasks.pursuit")
local edits = require("tests.faults.edits")
local following = require("peers.reference.layers.tasks")
local values = require("harness.runtime.values")

local shared = {}

---Makes overlays of rows that each have the end of a requirement's ID (false for a legal variant), a
---scenario, a name, the edit, and perhaps further members. Only stdio is tried, unless a row says otherwise.
---@param usual { requirement: string, scenario: string, revision?: string } the first two are prefixes
---@param rows table[]
---@param overlays? Overlay[] to add to
---@return Overlay[]
function shared.overlays(usual, rows, overlays)
  overlays = overlays or {}
  for _, row in ipairs(rows) do
    overlays[#overlays + 1] = values.merge({
      requirement = row[1] and usual.requirement .. row[1] or nil,
      scenario = usual.scenario .. row[2],
      name = row[3],
      apply = row[4],
      revision = usual.revision,
      transport = "stdio",
    }, row[5])
  end
  return overlays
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
