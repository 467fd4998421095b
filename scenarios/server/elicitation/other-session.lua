local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "A second session answers an elicitation that was made in the first",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  checks = { "elicitation:answer:bound-to-session" },
  run = function(t)
    local params = answering.params(t, "test_elicitation")
    local client, other = answering.client(t), answering.client(t)
    if not client.session_id then
      t:not_applicable("the server has no sessions")
    end
    -- That is the word with which the scripted client fills in a form.
    if not answering.repeats(answering.control(t, client, params), "sparrow") then
      t:skip("needs test_elicitation to repeat the answer in its result")
    end
    client.holding = inputs.ELICITATION
    local call = client:send("tools/call", params)
    local request = call:question(inputs.ELICITATION)
    if not request then
      return t:skip("needs test_elicitation to elicit on the stream of its call")
    end

    local foreign = other:transmit(answers.respond(other, request), { deliberate = true }):wait()
    client:transmit({ jsonrpc = "2.0", id = request.id, result = { action = "decline" } })

    t:check("elicitation:answer:bound-to-session", foreign, call:wait())
      :that(call.response, "a response", call:describe())
      :value(
        not answering.repeats(call, "sparrow"),
        "the other session's answer is not used",
        "the result",
        call.result
      )
  end,
}
