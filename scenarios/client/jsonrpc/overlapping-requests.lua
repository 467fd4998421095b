local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")
local inputs = require("harness.lua.mcp.inputs")

local ID = "jsonrpc:request:client:answered"
local REQUESTS = { inputs.SAMPLE, { method = "ping" }, inputs.SAMPLE }

return scenario {
  title = "A legacy server makes three requests without waiting for an answer",
  through = "2025-11-25",
  needs = { "sampling" },
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    driven(t, "answer requests for samples")
    local server, connection = held_calls.setting(t, {
      capabilities = { sampling = {} },
      answers = { [inputs.SAMPLING] = inputs.ANSWERS[inputs.SAMPLING] },
    })
    local outcome, call = held_calls.start(t, server, connection)

    local messages, asked = {}, {}
    for i, request in ipairs(REQUESTS) do
      messages[i] = values.merge(request, { jsonrpc = "2.0", id = "together-" .. i })
    end
    held_calls.send_at_once(call, messages)
    for i, message in ipairs(messages) do
      asked[i] = call.message.channel.conversation.requests.pending.server[message.id]
    end

    local check = t:check(ID)
    for _, request in ipairs(asked) do
      local response = check.broken or t:wait(function()
        return request.response
      end)
      check:cite(request):that(response, "a response to " .. request:summary(), "none in time")
    end
    call:default()
    outcome:wait()
  end,
}
