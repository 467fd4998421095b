local inputs = require("harness.lua.mcp.inputs")
local answering = require("scenarios.lib.answering")
local probes = require("scenarios.lib.probes")

-- So that no id that a server is likely to choose has been used by the client.
local FIRST_ID = 1 << 20

---@param t Context
---@param client Client
---@param bend? Bend
---@return Call call
---@return Message question
local function ask(t, client, bend)
  local before = #client.held
  local call =
    client:send("tools/call", answering.params(t, "test_sampling"), values.merge(bend, { deliberate = true }))
  client:wait(function()
    return client.held[before + 1] or call:is_over()
  end, t.timeout_ms)
  return call, client.held[before + 1]
end

---@param client Client
---@param question Message
---@param text string
local function answer(client, question, text)
  client:on(inputs.SAMPLING, values.merge(inputs.ANSWERS[inputs.SAMPLING], inputs.says("assistant", text)))
  client:answer(question):wait()
end

---@param check Check
---@param call Call
---@param text string
---@param what string
---@return Check
local function completes_with(check, call, text, what)
  local observed = call:wait().ok and values.show(call.result) or call:describe()
  return check:cite(call):that(answering.repeats(call, text), what, observed)
end

return scenario {
  title = "The client uses the ids of the server's own requests, and answers two of those out of order",
  through = "2025-11-25",
  added = 3,
  circumstances = false,
  checks = { "jsonrpc:id:per-direction", "jsonrpc:response:server:matched-by-id" },
  run = function(t)
    t:fixture("test_sampling")
    local client = t:client({ capabilities = { sampling = {} }, handshake = false, holding = true })
    local receive = client.receive
    client.last_id, client.held = FIRST_ID, {}
    function client.receive(_, message)
      receive(client, message)
      if message.kind == "request" and message.method == inputs.SAMPLING then
        table.insert(client.held, message)
      elseif message.kind == "request" then
        client:answer(message)
      end
    end
    t:control(client:initialize())
    client:open_stream()

    local control, question = ask(t, client)
    answer(client, question or t:skip("needs test_sampling to ask for a sample"), "control")
    if not answering.repeats(control:wait(), "control") then
      t:skip("needs test_sampling to repeat the answer; it gave " .. control:describe())
    end

    -- A server that counts will give its next request the id that this call has.
    local next_id = math.type(question.id) == "integer" and question.id < FIRST_ID and question.id + 1 or nil
    local call, crossing = ask(t, client, { id = next_id })
    local check = t:check("jsonrpc:id:per-direction", call)
    if check:that(crossing, "a request for a sample", call:describe()).broken then
      return
    end
    answer(client, crossing, "crossed")
    if
      completes_with(check, call, "crossed", "a call completes though the server's request has its id").broken
    then
      return
    end

    call, crossing = ask(t, client)
    local ping = probes.follow_up(client, { id = t:arrived(crossing).id, deliberate = true })
    client:notify("notifications/cancelled", { requestId = ping.id }, { deliberate = true })
    answer(client, crossing, "pinged")
    check:succeeded(ping, "a ping with the id of the server's own request")
    if
      check.broken
      or completes_with(
        check,
        call,
        "pinged",
        "that ping and its cancellation leave the server's request alone"
      ).broken
    then
      return
    end

    local first, first_question = ask(t, client)
    local second = client:send("tools/call", answering.params(t, "test_sampling"), { deliberate = true })
    -- A server may work on one call at a time.
    local second_question = client:wait(function()
      return client.held[#client.held] ~= first_question and client.held[#client.held]
    end, t:scaled(500))
    if first_question and second_question then
      answer(client, second_question, "second")
      answer(client, first_question, "first")
      check = t:check("jsonrpc:response:server:matched-by-id")
      local _ = completes_with(check, first, "first", "the first call gets the answer that came last").broken
        or completes_with(check, second, "second", "the second call gets the answer that came first")
    end
  end,
}
