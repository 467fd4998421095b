local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")
local inputs = require("harness.lua.mcp.inputs")

-- The last is the control: once the client has acted on that, it has seen the others.
local IDS = { 0, "a-string", 7 }
local ELICITED, KEPT = 2, #IDS + 1

return scenario {
  title = "The server cancels three of its four requests, whose ids are zero, a string and a number",
  through = "2025-11-25",
  needs = { "held-answers", "sampling" },
  checks = { "cancellation:work:client-stops", "ping:request:empty-result" },
  circumstances = { except = { "used" } },
  run = function(t)
    local elicits = t:catalogue_has(3)
      and t:has("elicitation")
      and inputs.capabilities(t.revision).elicitation
    local server, connection = held_calls.setting(t, {
      capabilities = { sampling = {}, elicitation = elicits and {} or nil },
      answers = values.merge(
        { [inputs.SAMPLING] = inputs.ANSWERS[inputs.SAMPLING] },
        elicits and { [inputs.ELICITATION] = inputs.ANSWERS[inputs.ELICITATION] } or nil
      ),
      hold_answers = true,
    })
    driven(t, "hold its answers back")
    local outcome, call = held_calls.start(t, server, connection)
    local asked = {}
    local function ask(i, id)
      local request = inputs.sample({ inputs.says("user", "Take your time.") }, { maxTokens = i })
      request = elicits and i == ELICITED and inputs.CONFIRM or request
      call:send(values.merge(request, { jsonrpc = "2.0", id = id }))
      return call.message.channel.conversation.requests.pending.server[id]
    end
    for i, id in ipairs(IDS) do
      asked[i] = ask(i, id)
    end
    local kept = t:catalogue_has(3) and ask(KEPT, "kept")
    -- This gives the client's handlers time to begin.
    local pong = call:ask("ping")
    if t:catalogue_has(3) then
      t:check("ping:request:empty-result", call, pong)
        :that(pong, "an answer to a ping while handlers wait", "none in time")
    end
    local function has_stopped(position)
      return values.filter(held_calls.events(connection, "answer-cancelled"), function(said)
        local is_form = values.get(said, "params", "requestedSchema") ~= nil
        return (is_form and ELICITED or values.get(said, "params", "maxTokens")) == position
      end)[1]
    end

    for _, id in ipairs(IDS) do
      call:notify(held_calls.CANCELLED, { requestId = id })
    end
    t:wait(function()
      return has_stopped(#IDS)
    end)
    if kept then
      call:ask("ping")
      t:check("cancellation:work:client-stops", kept)
        :that(not has_stopped(KEPT), "a handler that was not cancelled goes on", "it was told to stop")
      call:notify(held_calls.CANCELLED, { requestId = kept.id, reason = "no longer needed" })
    end
    call:default()
    t:control(outcome:wait())
    t:control(connection:request("prompts/list"))

    for i, request in ipairs(asked) do
      t:check("cancellation:work:client-stops", request, request.response)
        :that(has_stopped(i), "the handler is told to stop", "it was not")
        :that(not request.response, "no response", "one")
    end
  end,
}
