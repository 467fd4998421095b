local answering = require("scenarios.lib.answering")
local inputs = require("harness.lua.mcp.inputs")
local probes = require("scenarios.lib.probes")
local sessions = require("scenarios.lib.sessions")
local traffic = require("scenarios.lib.traffic")

local PER_DIRECTION, MATCHED = "jsonrpc:id:per-direction", "jsonrpc:response:server:matched-by-id"

-- So that no id that a server is likely to choose has been used by the client.
local FIRST_ID = 1 << 20

---A call of test_sampling, and the server's request for it.
---@class OpenSampling
---@field call Call
---@field question? Message

---@param t Context
---@return fun(id?: any, timeout_ms?: number): OpenSampling ask which leaves the answer to the script
local function connect(t)
  local client, questions = t:client({ capabilities = { sampling = {} }, handshake = false }), {}
  local answer = client.answer
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.answer(_, request)
    if request.method ~= inputs.SAMPLING or values.has(questions, request) then
      return answer(client, request)
    end
    table.insert(questions, request)
  end
  client.last_id = FIRST_ID
  t:control(client:initialize())
  client:open_stream()
  return function(id, timeout_ms)
    local before = #questions
    local call =
      client:send("tools/call", answering.params(t, "test_sampling"), { id = id, deliberate = true })
    client:wait(function()
      return questions[before + 1] or call:is_over()
    end, timeout_ms or t.timeout_ms)
    return { call = call, question = questions[before + 1] }
  end
end

---@param sampling OpenSampling
---@param text string
local function answer(sampling, text)
  local client = sampling.call.client
  if sampling.question then
    client:on(inputs.SAMPLING, values.merge(inputs.ANSWERS[inputs.SAMPLING], inputs.says("assistant", text)))
    client:answer(sampling.question):wait()
  end
end

---@param check Check
---@param sampling OpenSampling
---@param text string
---@param expected string
---@return boolean is_met
local function completes_with(check, sampling, text, expected)
  local call = sampling.call:wait()
  local observed = call.ok and values.show(call.result) or call:describe()
  return not check:cite(call):that(answering.repeats(call, text), expected, observed).broken
end

---@param t Context
---@param sampling OpenSampling
---@return boolean is_concurrent the server passed, and answered the ping while it waited
local function ping_across(t, sampling)
  local client, id = sampling.call.client, values.get(sampling.question, "id")
  local ping = client:send(probes.simplest_method(t.revision), {}, { id = id, deliberate = true })
  -- A server may work on one request at a time.
  local is_concurrent = client:wait(function()
    return ping:is_over() or sampling.call:is_over()
  end, traffic.grace_ms(t))
  if ping.ok then
    client:notify("notifications/cancelled", { requestId = ping.id }, { deliberate = true })
  end
  answer(sampling, "pinged")
  local check = t:check(PER_DIRECTION)
  return completes_with(
    check,
    sampling,
    "pinged",
    "a ping with the id of the server's request leaves that alone"
  ) and not check:succeeded(ping:wait(), "that ping").broken and is_concurrent == true
end

return scenario {
  title = "The client uses the ids of the server's own requests, and answers two of those out of order",
  through = "2025-11-25",
  added = 3,
  circumstances = false,
  checks = { PER_DIRECTION, MATCHED },
  run = function(t)
    t:fixture("test_sampling")
    local ask = connect(t)
    local control = ask()
    answer(control, "control")
    if not answering.repeats(control.call:wait(), "control") then
      t:skip("needs test_sampling to repeat the answer; it gave " .. control.call:describe())
    end

    -- A server that counts will give its next request the id that this call has.
    local last = values.get(control.question, "id")
    local crossed = ask(math.type(last) == "integer" and last < FIRST_ID and last + 1 or nil)
    answer(crossed, "crossed")
    local expected = "a call completes though the server's request has its id"
    if
      not (completes_with(t:check(PER_DIRECTION), crossed, "crossed", expected) and ping_across(t, ask()))
    then
      return
    end

    local first, second = ask(), ask(nil, traffic.grace_ms(t))
    -- An answer to nothing, which a server that goes by order gives to one of the two.
    sessions.ONE_WAY["a response"](first.call.client)
    answer(second, "second")
    answer(first, "first")
    local check = t:check(MATCHED)
    if second.question and completes_with(check, first, "first", "the first call gets the later answer") then
      completes_with(check, second, "second", "the second call gets the earlier answer")
    end
  end,
}
