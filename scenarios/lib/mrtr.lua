-- For scenarios in which the server asks a client for input.
local inputs = require("peers.inputs")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

local mrtr = {}

local MOST_ROUNDS = 5

---An ordinary use of each request that may be answered with input_required.
---@type table<string, table>
mrtr.PARAMS = {
  ["tools/call"] = { name = "test_simple_text", arguments = { topic = "birds" } },
  ["prompts/get"] = { name = "test_simple_prompt", arguments = { topic = "birds" } },
  ["resources/read"] = { uri = "test://static-text" },
}

mrtr.ASK = { who = inputs.CONFIRM }

---Each case once for a client that retries by itself, and once for one that hands the result back.
---@param cases table<string, table>
---@return table<string, table>
function mrtr.both_ways(cases)
  local all = {}
  for name, case in pairs(cases) do
    for _, way in ipairs({ "auto", "manual" }) do
      local needs = { "input-" .. way, table.unpack(case.needs or {}) }
      all[name .. "/" .. way] = values.merge(case, { manual = way == "manual", needs = needs })
    end
  end
  return all
end

---Connects with an answer ready for each kind of input that the client supports.
---@param t Context
---@param server Server
---@return Command
function mrtr.connect(t, server)
  local capabilities, answers = {}, {}
  for method, capability in pairs(protocol.INPUT_CAPABILITY) do
    if t:has(capability) then
      capabilities[capability], answers[method] = {}, inputs.ANSWERS[method]
    end
  end
  return t:control(t.subject:connect(server, { capabilities = capabilities, answers = answers }))
end

---Plays the application for as long as the client hands input_required back. The state that it
---returns is the one that the client gave it, so a change on the way in shows as well.
---@param connection Command
---@param attempt Command
---@return Command outcome
function mrtr.follow(connection, attempt)
  local first = attempt.sent.message
  for _ = 1, MOST_ROUNDS do
    local result = attempt:wait().result
    if values.get(result, "resultType") ~= "input_required" then
      break
    end
    local retry = values.merge(first.params, { requestState = result.requestState })
    for key, request in pairs(values.object(result.inputRequests)) do
      retry.inputResponses = retry.inputResponses or {}
      retry.inputResponses[key] = inputs.ANSWERS[values.get(request, "method")]
    end
    attempt = connection:send(first.method, retry, { manual = first.manual })
  end
  return attempt:wait()
end

return mrtr
