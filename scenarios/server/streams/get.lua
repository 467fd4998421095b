return scenario {
  title = "A client asks for the standalone stream",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  run = function(t)
    local client = t:client()
    t:control(client:request("ping"))

    local is_open = client:open_stream()

    local get = client.stream
    if get.timed_out and not get.status then
      t:skip("the server sent no status for the GET, which it may be holding back until its first event")
    end
    local is_stream = is_open or get.status == 200 and get.channel.server.media_type == "text/event-stream"
    local observed = ("HTTP %s, Content-Type %s"):format(get.status, values.show(get.headers["content-type"]))
    t:check("stream:get:stream-or-405")
      :that(is_stream or get.status == 405, "an event stream, or status 405", observed)
  end,
}
