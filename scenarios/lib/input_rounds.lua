-- Plays rounds of input_required against a client, and checks its retries.
local inputs = require("harness.lua.mcp.inputs")
local mrtr = require("scenarios.lib.mrtr")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---The rules judge a retry. This adds what only the script knows: that a request with neither state nor answers
---was meant as one, what it should name, and what the application answered.
---@param t Context
---@param first ServerCall
---@param asked ServerCall
---@param retry ServerCall
local function check_retry(t, first, asked, retry)
  local round, params = assert(asked.message.response).result, retry.params
  if round.requestState and params.requestState == nil then
    t:check("mrtr:retry:echoes-state", asked, retry):equal(nil, round.requestState, "requestState")
  end

  local target = protocol.NAMED_BY[first.method]
  local check = t:check("mrtr:retry:answers-inputs", asked, retry)
    :equal(params[target], first.params[target], "the target")

  for _, key in ipairs(values.keys(round.inputRequests or {})) do
    -- A person gives whatever answer they like.
    local expected = t.served and {} or inputs.ANSWERS[round.inputRequests[key].method]
    local answer, label =
      values.get(params, "inputResponses", key), "inputResponses[" .. values.show(key) .. "]"
    check:value(values.covers(answer, expected), label .. " " .. values.show(expected), label, answer)
  end
end

---Has the server ask for each round in turn, and checks each retry against the round before it.
---@param t Context
---@param method string
---@param rounds table[] the members of each input_required result
---@param manual boolean
return function(t, method, rounds, manual)
  local server = t:server()
  for _, round in ipairs(rounds) do
    server:once(method, mrtr.asks(round))
  end
  local connection = mrtr.connect(t, server, manual)
  local outcome =
    mrtr.follow(connection, connection:send(method, mrtr.PARAMS[method], { manual = manual }), manual)

  local attempts = server:received(method)
  t:arrived(attempts[1])
  if not attempts[2] then
    t:skip("needs a client that retries after input_required; this one gave " .. outcome:describe())
  end
  for i = 2, math.min(#attempts, #rounds + 1) do
    local retry = attempts[i]
    if t.by_hand and retry.params.requestState == nil and retry.params.inputResponses == nil then
      t:skip("the second request had neither state nor answers, so it may have been a new call")
    end
    check_retry(t, attempts[1], attempts[i - 1], retry)
  end
end
