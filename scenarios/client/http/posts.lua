local work = require("scenarios.lib.work")

local HEADER_RULES = {
  "lifecycle:envelope:stamped-on-every-request",
  "lifecycle:envelope:header-matches-meta",
  "lifecycle:envelope:names-client",
  "http:headers:mirror-body",
  "http:request:accepts-both",
}

return scenario {
  title = "Ordinary work goes to the endpoint, whose answers spell their headers in other cases",
  since = "2025-03-26",
  transport = "http",
  official = { "request-metadata", "http-standard-headers" },
  checks = HEADER_RULES,
  run = function(t)
    local server = t:server()
    local connection = work.begin(t, server)
    t:control(work.call(connection))
    for _, call in ipairs(server:received()) do
      local target = call.message.channel.client.target
      t:check("http:request:posted-to-endpoint", call)
        :equal(target:match("^[^?]*"), server.url:match("//[^/]*(.*)"), "the path")
    end

    for _, is_stream in ipairs({ false, true }) do
      local called = work.call_answered_by(t, server, connection, function(call, text)
        call.http.stream = is_stream
        call.http.headers = is_stream
            and { ["CONTENT-TYPE"] = "text/event-stream", ["transfer-encoding"] = "chunked" }
          or { ["cOnTeNt-TyPe"] = " \tapplication/json ", ["CONTENT-LENGTH"] = tostring(#text) }
        call.http:deliver(text, { is_last = true })
      end)
      t:check("http:headers:names-any-case"):received(called, work.AWKWARD_RESULT)
    end
  end,
}
