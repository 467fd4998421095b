-- For the scenarios about replicas.
local answers = require("peers.client.answers")
local calls = require("scenarios.lib.calls")
local harmless = require("scenarios.lib.harmless")
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local listings = require("harness.lua.mcp.listings")
local polls = require("scenarios.lib.tasks.polls")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local ASKS_WITH_STATE = "test_input_required_result_request_state"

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
  return t:client({ replica = replica, capabilities = capabilities })
end

---@param t Context
---@param client Client
---@return Harmless[] served one for each method, with what a client would send first at the end
function replicas.ordinary_requests(t, client)
  local served = {}
  harmless.of_each_method(t, client, function(method, candidates)
    for _, params in ipairs(candidates) do
      local call = client:request(method, params)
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
---@field state string what it brings back, in words

---Begins each exchange of two steps that the server has, and that changes nothing.
---@param t Context
---@param client Client
---@return NextStep[]
function replicas.begin_exchanges(t, client)
  local steps = {}
  local function add(first, method, params, words, value)
    local state = ("%s %s"):format(words, values.show(value, 60))
    steps[#steps + 1] = type(value) == "string"
        and { first = first, method = method, params = params, state = state }
      or nil
  end
  for _, listing in ipairs(listings.ALL) do
    local page = t.capabilities[listing.capability] and client:request(listing.method)
    local cursor = page and values.get(page.result, "nextCursor")
    add(page, listing.method, { cursor = cursor }, "cursor", cursor)
  end
  local params = { name = ASKS_WITH_STATE, arguments = {} }
  local round = t:has_fixture(ASKS_WITH_STATE) and client:request("tools/call", params)
  if round and input_messages.asks(round.result) then
    local retry = answers.retry_params(client, params, round.result)
    add(round, "tools/call", retry, "requestState", retry.requestState)
  end
  if t:has_fixture("slow_compute") and tasks.has_extension(t.capabilities) then
    local handle = client:request("tools/call", { name = "slow_compute", arguments = polls.SHORT })
    local id = values.get(handle.result, "taskId")
    add(handle, "tasks/get", { taskId = id }, "task", id)
  end
  return steps
end

return replicas
