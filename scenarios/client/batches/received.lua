local work = require("scenarios.lib.work")

local function ping(id)
  return { jsonrpc = "2.0", id = id, method = "ping" }
end

return scenario {
  title = "The server sends its messages in a batch",
  since = "2025-03-26",
  through = "2025-03-26",
  checks = { "jsonrpc:batch:received" },
  cases = { requests = {}, responses = { transport = "http", of_responses = true } },
  run = function(t, case)
    local server, asked = t:server { stream = true }, {}
    local connection = work.begin(t, server)
    server:once("tools/call", function(call)
      local result = { content = { { type = "text", text = "batched" } } }
      if case.of_responses then
        return call:send({ call:response(result) }, true)
      end
      -- A replay may come in the same session, where an id is used once.
      local first, second = "b1-" .. tostring(call.id), "b2-" .. tostring(call.id)
      local notification = { jsonrpc = "2.0", method = "notifications/prompts/list_changed" }
      call:send(values.join({ ping(first) }, t:catalogue_has(3) and { notification }, { ping(second) }))
      local pending = call.message.channel.conversation.requests.pending.server
      asked = { pending[first], pending[second] }
      t:wait(function()
        return not call:is_open() or asked[1].response and asked[2].response
      end, t.timeout_ms // 2)
      call:result(result)
    end)

    local called = work.call(connection)

    local check = t:check("jsonrpc:batch:received", t:arrived(server:received("tools/call")[1]))
    for _, request in ipairs(asked) do
      check:cite(request):that(request.response, "an answer to " .. request:summary(), "none in time")
    end
    check:succeeded(called)
  end,
}
