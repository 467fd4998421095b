local work = require("scenarios.lib.work")

-- In a spelling, %s is the response, or its two halves if it is there twice, and | is where one write
-- ends.
return scenario {
  title = "An event stream is spelled in an unusual way",
  since = "2025-03-26",
  transport = "http",
  checks = { "http:stream:reads-any-spelling" },
  cases = {
    crlf = {
      title = "An event stream ends its lines with CRLF, also between two writes",
      spellings = {
        "event: message\r\ndata: %s\r\ndata: %s\r\n\r\n",
        "event: message\r|\ndata: %s\r|\ndata: %s\r|\n\r|\n",
      },
    },
    cr = {
      title = "An event stream ends its lines with CR, or with a mixture",
      spellings = {
        "event: message\rdata: %s\r\r: more\r",
        "event: message\r\ndata: %s\rdata: %s\n\r\n",
      },
    },
    ["cr-at-end"] = {
      title = "The last byte of an event stream is the CR that completes its event",
      spellings = { "event: message\rdata: %s\r\r" },
    },
    comments = {
      title = "An event stream has comments before and inside an event",
      spellings = {
        ":\n\n|: keep-alive\r\n\r\n|event: message\ndata: %s\n\n",
        ': data: {"jsonrpc":"2.0"}\nevent: message\n:\ndata: %s\n: between\ndata: %s\n\n: after\n',
      },
    },
    fields = {
      title = "An event has no name, no space after a colon, data over two lines, or other fields",
      spellings = {
        "data: %s\n\n",
        "event:message\ndata:%s\n\n",
        "data: %s\ndata\ndata:   %s\nevent: message\n\n",
        "\n\nevent: other\n\nretry: 1000\nid: 1\nDATA: x\ncolour: red\nlone\ndata: %s\n\n",
      },
      further = { "retry: soon\nevent: ping\ndata: alive\n\ndata: %s\n\n" },
    },
    bom = {
      title = "An event stream begins with a byte-order mark",
      spellings = { "\u{FEFF}data: %s\nevent: message\n\n", "\xEF|\xBB|\xBFdata: %s\nevent: message\n\n" },
    },
    ["media-type"] = {
      title = "The type of an event stream has a parameter, or capitals",
      spellings = { "event: message\ndata: %s\n\n" },
      types = { "text/event-stream; charset=utf-8", 'Text/Event-Stream;charset="UTF-8"' },
    },
  },
  run = function(t, case)
    local server = t:server()
    local connection = work.begin(t, server)

    for _, spelling in ipairs(values.join(case.spellings, t:catalogue_has(3) and case.further)) do
      for _, media_type in ipairs(case.types or { "text/event-stream" }) do
        local called = work.call_answered_by(t, server, connection, function(call, text)
          local is_halved = select(2, spelling:gsub("%%s", "")) == 2
          call.http:begin(200, { ["Content-Type"] = media_type })
          for piece in spelling:format(is_halved and text:sub(1, 1) or text, text:sub(2)):gmatch("[^|]+") do
            call.http:write(piece)
            t:pause(1)
          end
          call.http:finish()
        end)
        t:check("http:stream:reads-any-spelling")
          :succeeded(called, ("the call answered as %s with %s"):format(media_type, values.show(spelling)))
          :received(called, work.AWKWARD_RESULT)
        if not called.ok then
          return
        end
      end
    end
  end,
}
