-- For scenarios about a server's side of the tasks extension.
local answers = require("peers.client.answers")
local polls = require("scenarios.lib.tasks.polls")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

local extension = {}

extension.NEEDS = { "extensions." .. tasks.EXTENSION }

---@param capabilities table
---@return Bend bend for one request that declares these instead
function extension.declaring(capabilities)
  return { meta = { [protocol.META.client_capabilities] = capabilities } }
end

---@param t Context
---@param options? ClientOptions
---@return Client
function extension.client(t, options)
  return t:client(
    values.merge({ capabilities = values.merge(tasks.DECLARING, { elicitation = {} }) }, options)
  )
end

---@param t Context
---@param call Call
---@return string id
---@return Call handle
function extension.id_of(t, call)
  local id = not call.aborted and get(t:control(call).result, "taskId")
  if type(id) ~= "string" then
    t:skip(("needs the server to make a task of %s"):format(call.sent.params.name))
  end
  -- The rules then see a notification of each state that the scenario's tasks go through.
  if values.get(t.circumstances, "subscribed") and not call.stand_in then
    call.client:listen({ taskIds = { id } })
  end
  return id, call
end

---@param t Context
---@param client Client
---@param fixture string
---@param arguments? table
---@return string id
---@return Call handle
function extension.start(t, client, fixture, arguments)
  local call = client:send("tools/call", { name = t:fixture(fixture), arguments = arguments or {} })
  return extension.id_of(t, arguments == polls.LONG and polls.await_handle(call) or call:wait())
end

---@param t Context
---@param client Client
---@return string? id of a task that has ended, if the server has the fixture and makes one
function extension.any_task(t, client)
  local call = t:has_fixture("slow_compute")
    and client:request("tools/call", { name = "slow_compute", arguments = polls.SHORT })
  local id = call and get(call.result, "taskId")
  return type(id) == "string" and id or nil
end

---@param id any
---@return table<string, table> params those of each task method, for that task
function extension.requests(id)
  return {
    ["tasks/get"] = { taskId = id },
    ["tasks/update"] = { taskId = id, inputResponses = {} },
    ["tasks/cancel"] = { taskId = id },
  }
end

---The order in which to try them, with the one that stops a task last.
extension.METHODS = { "tasks/get", "tasks/update", "tasks/cancel" }

---@param poll Outcome
---@return string[] keys of its input requests
function extension.keys(poll)
  return values.keys(values.object(get(poll.result, "inputRequests")))
end

---@param t Context
---@param client Client
---@param id string
---@return Outcome poll one that has input requests
function extension.await_input(t, client, id)
  local poll = polls.watch(t, client, id, function(poll)
    return polls.status(poll) == "input_required"
  end)
  if not extension.keys(poll)[1] then
    t:skip("needs the fixture's task to ask for input")
  end
  return poll
end

---@param client Client
---@param poll Outcome
---@param keys? string[] by default, all that it has
---@param stray? table<string, table> further answers, which it has not asked for
---@return Call
function extension.answer(client, poll, keys, stray)
  local responses = values.merge(stray)
  for _, key in ipairs(keys or extension.keys(poll)) do
    responses[key] = answers.result_for(client, poll.result.inputRequests[key])
  end
  local params = { taskId = poll.result.taskId, inputResponses = responses }
  return client:request("tasks/update", params, { deliberate = stray ~= nil })
end

return extension
