-- Servers that misread their input, or its end.
local Decoder = require("harness.lua.trace.decoder")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local stdio = require("peers.server.stdio")

local FRAMING, SHUTDOWN = "server/stdio/framing", "server/stdio/shutdown"

local function with_pipe(edit)
  return edits.wrapping(stdio, "serve_own_streams", function(original, server)
    local pipe = original(server)
    edit(pipe)
    return pipe
  end)
end

local staying = with_pipe(function(pipe)
  pipe.lingers = true
end)

return {
  {
    requirement = "stdio:framing:reads-any-spelling",
    name = "ends a line at U+2028",
    scenario = FRAMING,
    apply = server_takes(function(call)
      return call.message.raw:find("\u{2028}") and not call:error(protocol.PARSE_ERROR)
    end),
  },
  {
    requirement = "stdio:framing:reads-any-spelling",
    name = "reads one message of each write",
    scenario = FRAMING,
    stalls = true,
    apply = edits.wrapping(Decoder, "data", function(original, wire, channel, event, bytes)
      local is_two = event.from == "client" and bytes:find("com.example/note.*\n.")
      original(wire, channel, event, is_two and bytes:match("[^\n]*\n") or bytes)
    end),
  },
  {
    name = "ends a line at a CR too, as Node's readline does",
    scenario = FRAMING,
    transport = "stdio",
    apply = edits.wrapping(Decoder, "data", function(original, wire, channel, event, bytes)
      original(wire, channel, event, event.from == "client" and bytes:gsub("\r", "\n") or bytes)
    end),
  },
  {
    requirement = "stdio:shutdown:exits-at-end-of-input",
    name = "outlives its input",
    field_bug = "F13",
    scenario = SHUTDOWN,
    stalls = true,
    apply = staying,
  },
  {
    requirement = "stdio:shutdown:legacy-exits-at-end-of-input",
    name = "outlives its input in a legacy session",
    field_bug = "F13",
    scenario = SHUTDOWN,
    stalls = true,
    apply = staying,
  },
  {
    requirement = "stdio:shutdown:answers-before-exit",
    name = "exits with calls under way",
    field_bug = "F14",
    scenario = SHUTDOWN,
    apply = server_takes(function(call)
      return call.method == "tools/call"
    end),
  },
  {
    name = "exits at once, with status 1",
    scenario = SHUTDOWN,
    transport = "stdio",
    breaks_policy = true,
    apply = server_takes(function(call)
      return call.method == "tools/call"
        and coroutines.wait(function()
          return call.stdio.input_ended_at
        end)
        and os.exit(1)
    end),
  },
}
