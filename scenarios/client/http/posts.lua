local work = require("scenarios.lib.work")

return scenario {
  title = "Ordinary work goes to the endpoint, whose answers spell their headers in other cases",
  since = "2025-03-26",
  transport = "http",
  official = { "request-metadata", "http-standard-headers" },
  checks = {
    "http:headers:mirror-body",
    "http:headers:names-any-case",
    "http:request:accepts-both",
    "http:request:posted-to-endpoint",
    "lifecycle:envelope:header-matches-meta",
    "lifecycle:envelope:names-client",
    "lifecycle:envelope:stamped-on-every-request",
  },
  run = function(t)
    local server = t:server()
    local connection = t.subject:connect(server)
    connection:request("tools/list")
    local control = work.call(connection)
    for _, call in ipairs(server:received()) do
      local path = call.message.channel.client.target:match("^[^?]*")
      t:check("http:request:posted-to-endpoint", call):equal(path, "/mcp", "the path")
    end
    t:control(control)

    for _, is_stream in ipairs({ false, true }) do
      local called = work.call_answered_by(t, server, connection, function(call, text)
        call.http.stream = is_stream
        call.http.headers = is_stream
            and { ["CONTENT-TYPE"] = "text/event-stream", ["transfer-encoding"] = "chunked" }
          or { ["cOnTeNt-TyPe"] = " \tapplication/json ", ["CONTENT-LENGTH"] = tostring(#text) }
        call.http:deliver(text, { is_last = true })
      end)
      if not called.ok then
        -- A client that reads no such body at all breaks http:response:reads-both-forms.
        t:control(work.call_answered_by(t, server, connection, function(call, text)
          call.http.stream = is_stream
          call.http:deliver(text, { is_last = true })
        end))
      end
      t:check("http:headers:names-any-case"):received(called, work.AWKWARD_RESULT)
    end
  end,
}
