-- For the scenarios about replicas.
local STATE_KINDS = require("peers.client.carried_state")
local answers = require("peers.client.answers")
local calls = require("scenarios.lib.calls")
local harmless = require("scenarios.lib.harmless")
local inputs = require("harness.lua.mcp.inputs")
local listings = require("harness.lua.mcp.listings")
local polls = require("scenarios.lib.tasks.polls")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local FIXTURE_CALLS = {
  { name = "test_input_required_result_request_state", arguments = {} },
  { name = "slow_compute", arguments = polls.SHORT },
}

local replicas = {}

---@param t Context
---@param replica integer
---@return string
function replicas.name(t, replica)
  return ("replica %d (%s)"):format(replica, t.job.urls[replica])
end

---@param t Context
---@param replica? integer the only one that it talks to
---@return Client client that can answer input requests and takes tasks
function replicas.client(t, replica)
  local capabilities = values.merge(inputs.capabilities(t.revision), tasks.DECLARING)
  return t:client({ replica = replica, capabilities = capabilities, completes = false })
end

---@param t Context
---@param client Client
---@return Harmless[] served one for each method, with what a client would send first at the end
function replicas.ordinary_requests(t, client)
  local served = {}
  harmless.of_each_method(t, client, function(method, candidates)
    for _, params in ipairs(candidates) do
      local call = client:request(method, params, { completes = true })
      if calls.worked(call) then
        table.insert(served, 1, { method = method, params = params, control = call })
        return call
      end
    end
  end)
  if not served[1] then
    t:control(client:request(harmless.simplest_method(t.revision)))
  end
  return served
end

---The second step of an exchange.
---@class NextStep
---@field method string
---@field params table
---@field first Call the step before it
---@field kind StateKind of what it brings back
---@field state string that, in words

---@param first Call
---@return string method
---@return table params of the request that takes its answer up
local function going_on_from(first)
  local method, params, result = first.sent.method, values.merge(first.sent.params), first.result
  params._meta = nil
  if listings.BY_METHOD[method] then
    return method, { cursor = result.nextCursor }
  elseif result.resultType == "task" then
    return "tasks/get", { taskId = result.taskId }
  end
  return method, answers.retry_params(first.client, params, result)
end

---Begins each exchange of two steps that the server has, and that changes nothing.
---@param t Context
---@param client Client
---@return NextStep[]
function replicas.begin_exchanges(t, client)
  local firsts, tool_calls, steps = {}, calls.repeatable(t, client), {}
  for _, listing in ipairs(listings.ALL) do
    firsts[#firsts + 1] = t.capabilities[listing.capability] and client:request(listing.method) or nil
  end
  for _, params in ipairs(FIXTURE_CALLS) do
    local is_of_use = params.name ~= "slow_compute" or tasks.has_extension(t.capabilities)
    tool_calls[#tool_calls + 1] = is_of_use and t:has_fixture(params.name) and params or nil
  end
  for _, params in ipairs(tool_calls) do
    firsts[#firsts + 1] = client:request("tools/call", params)
  end
  for _, first in ipairs(firsts) do
    for _, kind in ipairs(STATE_KINDS) do
      local value = kind.given(values.object(first.result), first.sent)
      if type(value) == "string" then
        local method, params = going_on_from(first)
        local state = ("%s %s"):format(kind.words, values.show(value, 60))
        steps[#steps + 1] = { first = first, method = method, params = params, kind = kind, state = state }
      end
    end
  end
  return steps
end

---@param step NextStep
---@param call Call what came of it
---@return boolean whether the server took the state up
function replicas.goes_on(step, call)
  local issued = { response = step.first.response, first_result = step.first.result }
  local is_lost = step.kind.is_lost
  return call.ok == true and not (is_lost and is_lost(values.object(call.result), call.sent, issued))
end

return replicas
