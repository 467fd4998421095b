local Recorder = require("harness.lua.trace.recorder")
local expect = require("tests.lua.expect")

local function request_after_hanging_up_on(body)
  local recorder = Recorder.new({ revision = "2025-11-25" })
  local post = recorder:open("http", 1)
  recorder:bytes("head", post, "client", "POST /mcp HTTP/1.1\r\n\r\n")
  recorder:bytes("data", post, "client", '{"jsonrpc":"2.0","id":1,"method":"ping"}')
  recorder:ending(post, "client", "clean")
  recorder:bytes("head", post, "server", "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n")
  recorder:bytes("data", post, "server", body)
  recorder:record({ event = "abort", channel = post.id })
  return post.opening
end

return {
  ["a whole body is a response, though the client does not wait for its last chunk"] = function()
    expect(request_after_hanging_up_on('{"jsonrpc":"2.0","id":1,"result":{}}').response.kind, "result")
  end,
  ["a part of one is not held against the server"] = function()
    expect(request_after_hanging_up_on('{"jsonrpc":"2.0","id":1,"res').response, nil)
  end,
}
