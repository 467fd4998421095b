local further = require("scenarios.lib.further")
local probes = require("scenarios.lib.probes")
local sessions = require("scenarios.lib.sessions")

local TOOL, ABSENT = "test_tool_with_progress", "test://mcpspar-absent"

return scenario {
  title = "Streams that are open at once each carry their own progress, and end after their response",
  since = "2025-03-26",
  transport = "http",
  official = { "server-sse-multiple-streams" },
  checks = { "http:stream:ends-after-response" },
  run = function(t)
    local client = t:client()
    local calls = { client:send(probes.simplest_method(client.revision)) }
    for _, token in ipairs(t:has_fixture(TOOL) and { "first", "second" } or {}) do
      calls[#calls + 1] =
        client:send("tools/call", { name = TOOL, arguments = {}, _meta = { progressToken = token } })
    end

    for _, call in ipairs(calls) do
      t:control(call:wait())
    end
    -- An error may leave by another path than a result.
    if t:catalogue_has(3) then
      calls[#calls + 1] = client:request("mcpspar/no-such-method", {}, { deliberate = true })
      calls[#calls + 1] = t:is_fixture_server()
          and client:request(
            "tools/call",
            { name = "test_mcpspar_absent", arguments = {} },
            { deliberate = true }
          )
        or nil
    end

    if further.is_due(t) then
      probes.each(t, function(_, request)
        calls[#calls + 1] =
          client:request(request.method, sessions.streamed(client, request.params, request.method))
        local member = protocol.NAMED_BY[request.method]
        if member then
          local params = values.merge(request.params, { [member] = ABSENT })
          calls[#calls + 1] =
            client:request(request.method, sessions.streamed(client, params, "absent"), { deliberate = true })
        end
      end, client)
    end

    for _, call in ipairs(calls) do
      if call.response and call.channel.server.media_type == "text/event-stream" then
        local has_ended = t:wait(function()
          return call.ended
        end)
        t:check("http:stream:ends-after-response", call):that(has_ended, "the stream ends", "it stayed open")
        if not has_ended then
          return
        end
      end
    end
    if not t.has_checked then
      t:skip("needs a request that is answered with an event stream, as a call of " .. TOOL .. " is")
    end
  end,
}
