local work = require("scenarios.lib.work")

local JSON, STREAM, EVENT = "application/json", "text/event-stream", "event: message\ndata: %s\n\n"

return scenario {
  title = "A result comes as JSON or on an event stream, whole or a byte at a time",
  since = "2025-03-26",
  transport = "http",
  added = 1,
  checks = { "http:response:reads-both-forms" },
  cases = {
    json = { type = JSON, body = "%s" },
    ["json-with-charset"] = { added = 2, type = JSON .. "; charset=utf-8", body = "\n %s\r\n" },
    ["json-in-pieces"] = { type = JSON, body = "%s", in_pieces = true },
    stream = { type = STREAM, body = EVENT },
    ["stream-in-pieces"] = { type = STREAM, body = EVENT, in_pieces = true },
  },
  run = function(t, case)
    local server = t:server()
    local connection = work.begin(t, server)

    local called = work.call_answered_by(t, server, connection, function(call, text)
      local body, head = case.body:format(text), { ["Content-Type"] = case.type }
      if case.type ~= STREAM and not case.in_pieces then
        return call.http:respond(200, head, body)
      end
      call.http:begin(200, head)
      for piece in body:gmatch(case.in_pieces and "." or ".+") do
        call.http:write(piece)
        -- A pause after every byte would be slow, and these are the ones that matter.
        if piece:find("^[\xC0-\xFF\n]") then
          t:pause(1)
        end
      end
      call.http:finish()
    end)

    t:check("http:response:reads-both-forms"):received(called, work.AWKWARD_RESULT)
  end,
}
