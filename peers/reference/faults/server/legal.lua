-- Servers that are unusual, and within the specification.
local Exchange = require("peers.server.exchange")
local Server = require("peers.server")
local admission = require("peers.server.admission")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")

local OPENINGS = { "server/eras", "server/lifecycle" }

return {
  { name = "is modern only", scenario = OPENINGS, apply = serving.with_options({ era = "modern" }) },
  { name = "is legacy only", scenario = OPENINGS, apply = serving.with_options({ era = "legacy" }) },
  {
    name = "has tools of its own",
    transport = "stdio",
    apply = function()
      local tools = features.fixtures.tools
      tools.delete_everything, tools.test_simple_text = tools.test_simple_text, nil
      tools.test_tool_with_task = nil
    end,
  },
  {
    name = "offers nothing and refuses to listen",
    transport = "http",
    apply = function()
      serving.with_options({ capabilities = {}, tools = {} })()
      features.modern["subscriptions/listen"] = nil
    end,
  },
  {
    name = "streams everything, with comments, CR line ends and data over two lines",
    -- 2025-11-25 advises against streaming the answer to a poll.
    revision = "2026-07-28",
    transport = "http",
    apply = function()
      serving.with_options({ stream = true })()
      edits.wrapping(Exchange, "write", function(original, exchange, event)
        original(
          exchange,
          (": hello\n\ndata:\n\n" .. event:gsub("data: {", "data:{\ndata:")):gsub("\n", "\r")
        )
      end)()
    end,
  },
  {
    name = "ends its lines with CRLF and chats on standard error",
    transport = "stdio",
    apply = edits.wrapping(Server, "receive", function(original, server, pipe, message)
      pipe.deliver = function(_, text)
        pipe:stderr("error: nothing is wrong\n")
        pipe:write(text .. "\r\n")
      end
      original(server, pipe, message)
    end),
  },
  {
    name = "turns every third completion away with a rate limit",
    scenario = { "server/completion", "server/progress/any-request", "server/stateless/identity" },
    transport = "stdio",
    apply = server_takes(function(call)
      local state = call.server.state
      if call.method == "completion/complete" then
        state.completions = (state.completions or 0) + 1
        return state.completions % 3 == 0 and not call:error(4290, { message = "Rate limit exceeded" })
      end
    end),
  },
  {
    name = "ends each session after 12 requests",
    scenario = { "server/http/header-spelling", "server/logging/levels", "server/pagination" },
    transport = "http",
    revision = protocol.LEGACY,
    apply = server_takes(function(call)
      local session = call.id ~= nil and call:session()
      if session then
        session.served = (session.served or 0) + 1
        if session.served > 12 then
          session:terminate()
        end
      end
    end),
  },
  {
    name = "looks for faults in another order",
    scenario = { "server/http", "server/lifecycle" },
    transport = "http",
    apply = edits.wrapping(admission, "admit", function(original, call)
      local header = call.headers["mcp-protocol-version"]
      if call.modern and call.id and not values.has(protocol.REVISIONS, header) then
        admission.refuse_version(call, header)
      elseif call.modern and call.id and header ~= call.meta[protocol.META.protocol_version] then
        call:error(protocol.HEADER_MISMATCH)
      end
      return not call.answered and original(call)
    end),
  },
}
