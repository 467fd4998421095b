-- Clients that mishandle HTTP+SSE, or the fallback to it.
local Application = require("peers.reference.application")
local SseLink = require("peers.client.sse")
local edits = require("peers.reference.faults.edits")
local sse_endpoint = require("harness.lua.mcp.sse_endpoint")

local function locating(choose)
  return edits.wrapping(SseLink, "locate", function(_, link)
    local target, origin = sse_endpoint.resolve(link.client.url, link.stream.channel.server.endpoint)
    return choose(origin, target, link)
  end)
end

return {
  {
    requirement = "http-sse:endpoint:posts-there",
    name = "drops the endpoint's query",
    scenario = "client/http-sse/endpoint/path",
    apply = locating(function(origin, target)
      return origin .. target:match("^[^?]*")
    end),
  },
  {
    requirement = "http-sse:endpoint:posts-there",
    name = "appends any endpoint to the origin",
    scenario = "client/http-sse/endpoint",
    apply = locating(function(origin, _, link)
      return origin .. "/" .. link.stream.channel.server.endpoint:gsub("^/", "")
    end),
  },
  {
    requirement = "http-sse:endpoint:same-origin",
    name = "follows an endpoint to another port",
    scenario = "client/http-sse/other-origin",
    apply = locating(function(origin, target)
      return origin .. target
    end),
  },
  {
    requirement = "http-sse:fallback:on-refused-post",
    name = "falls back to HTTP+SSE only on 405",
    scenario = "client/http-sse/fallback",
    apply = edits.wrapping(Application, "suggests_sse", function(original, application, refusal)
      return refusal.status == 405 and original(application, refusal)
    end),
  },
  {
    requirement = "http-sse:fallback:not-on-modern-error",
    name = "tries HTTP+SSE after any failure",
    scenario = "client/http-sse/modern-refusal",
    apply = edits.wrapping(Application, "negotiate", function(original, application, retries)
      local report = original(application, retries)
      if report.error then
        application:open(true)
        application:handshake()
      end
      return report
    end),
  },
}
