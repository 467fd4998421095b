-- For scenarios in which the server asks a client for input.
local input_flow = require("peers.server.input_flow")
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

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

---A client that leaves out a capability is asked all the same, since that is for its own rules to find.
---@param round table the members of an input_required result
---@return Reply
function mrtr.asks(round)
  return function(call)
    call.deliberate = call.deliberate or input_flow.lacking(call, round.inputRequests or {}) ~= nil
    call:result(values.merge(round, { resultType = "input_required" }))
  end
end

---Each case once for a client that retries by itself, and once for one that hands the result back.
---@param cases table<string, table>
---@return table<string, table>
function mrtr.both_ways(cases)
  local all = {}
  for name, case in pairs(cases) do
    for _, way in ipairs({ "auto", "manual" }) do
      local needs = { "input-" .. way, table.unpack(case.needs or {}) }
      local variant = values.merge(case, { manual = way == "manual", needs = needs })
      variant.official = way == "auto" and case.official or nil
      all[name .. "/" .. way] = variant
    end
  end
  return all
end

---Connects with an answer ready for each kind of input that the client supports.
---@param t Context
---@param server Server
---@param manual? boolean whether its requests will be manual, which some SDKs have to know from the start
---@return Command
function mrtr.connect(t, server, manual)
  local capabilities, answers = {}, {}
  for method, capability in pairs(protocol.INPUT_CAPABILITY) do
    if t:has(capability) then
      capabilities[capability], answers[method] = {}, inputs.ANSWERS[method]
    end
  end
  return t:control(
    t.subject:connect(server, { capabilities = capabilities, answers = answers, manual = manual })
  )
end

---Plays the application for as long as the client hands input_required back. The state that it
---returns is the one that the client gave it, so a change on the way in shows as well.
---@param connection Command
---@param attempt Command
---@param manual boolean whether it was told to
---@return Command outcome
function mrtr.follow(connection, attempt, manual)
  if not manual then
    return attempt:wait()
  end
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
    attempt = connection:send(first.method, retry, { manual = true })
  end
  return attempt:wait()
end

return mrtr
