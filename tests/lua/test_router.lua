local Recorder = require("harness.lua.trace.recorder")

return {
  ["a POST that crosses the end of its HTTP+SSE stream stays in that conversation"] = function()
    local recorder = Recorder.new({ revision = "2024-11-05" })
    local stream = recorder:open("http", 1)
    recorder:bytes("head", stream, "client", "GET /sse HTTP/1.1\r\n\r\n")
    recorder:bytes("head", stream, "server", "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
    recorder:bytes("data", stream, "server", "event: endpoint\ndata: /in?s=1\n\n")
    recorder:ending(stream, "server", "clean")
    local post = recorder:open("http", 1)
    recorder:bytes("head", post, "client", "POST /in?s=1 HTTP/1.1\r\n\r\n")
    assert(post.conversation == stream.conversation)
  end,
}
