-- Servers that mishandle HTTP+SSE.
local Server = require("peers.server")
local edits = require("peers.reference.faults.edits")
local verbs = require("peers.server.verbs")

return {
  {
    requirement = "http-sse:endpoint:announced",
    name = "has room for one HTTP+SSE client",
    scenario = "server/http-sse",
    apply = edits.wrapping(verbs, "open_sse", function(original, call)
      call.server.sse_streams = {}
      original(call)
    end),
  },
  {
    requirement = "http-sse:messages:on-stream",
    name = "answers in the response to the POST",
    scenario = "server/http-sse",
    apply = edits.wrapping(Server, "accept_post", function(original, server, calls)
      return calls[1].method == "ping" or original(server, calls)
    end),
  },
  {
    name = "names its HTTP+SSE endpoint by a whole URL",
    scenario = "server/http-sse",
    transport = "http",
    revision = "2024-11-05",
    apply = edits.wrapping(verbs, "open_sse", function(original, call)
      original(call, function(target)
        return "HTTP://" .. call.headers.host .. "/a/.." .. target
      end)
    end),
  },
}
