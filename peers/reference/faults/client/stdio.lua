-- Clients that misread a server's streams, or mishandle the end of its process.
local Application = require("peers.reference.application")
local StdioLink = require("peers.client.stdio")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local event_loop = require("native.io")
local protocol = require("harness.lua.mcp.protocol")
local stateless = require("peers.reference.layers.stateless")

local SHUTDOWN, EXITS = "client/stdio/shutdown", "client/stdio/server-exits"
local SIGKILL, SIGTERM = 9, 15

local function giving_up_at(test)
  return edits.wrapping(StdioLink, "on_io", function(original, link, event)
    if test(event) then
      return link:end_calls()
    end
    original(link, event)
  end)
end

local function closing(name, close, stalls)
  return {
    requirement = "stdio:shutdown:closes-input-first",
    name = name,
    scenario = SHUTDOWN,
    revision = protocol.LEGACY,
    stalls = stalls,
    apply = edits.wrapping(StdioLink, "close", function(_, link)
      close(link)
    end),
  }
end

return {
  {
    requirement = "stdio:framing:reads-any-spelling",
    name = "ends a line at U+2028",
    scenario = "client/stdio/framing",
    apply = giving_up_at(function(event)
      return event.data:find("\u{2028}")
    end),
  },
  {
    requirement = "stdio:framing:survives-garbage",
    name = "gives up at a log line",
    scenario = "client/stdio/stray-output",
    apply = giving_up_at(function(event)
      return event.data:find("^Listening")
    end),
  },
  {
    requirement = "stdio:stderr:not-an-error",
    name = "gives up at a word on standard error",
    scenario = "client/stdio/stderr",
    apply = giving_up_at(function(event)
      return event.type == "stderr"
    end),
  },
  closing("signals first", function(link)
    event_loop.kill(link.handle, SIGTERM)
  end),
  closing("kills without a word", function(link)
    event_loop.kill(link.handle, SIGKILL)
  end),
  closing("signals as soon as it has closed the input", function(link)
    link:end_input()
    coroutines.pause(1)
    event_loop.kill(link.handle, SIGTERM)
  end),
  closing("waits first, and then signals as it closes the input", function(link)
    coroutines.pause(150)
    link:end_input()
    coroutines.pause(1)
    event_loop.kill(link.handle, SIGTERM)
  end),
  closing("sends SIGTERM, and no SIGKILL after it", function(link)
    link:end_input()
    coroutines.pause(150)
    event_loop.kill(link.handle, SIGTERM)
  end, true),
  closing("leaves a stubborn server running", StdioLink.end_input, true),
  {
    requirement = "stdio:restart:after-exit",
    name = "stays with a dead process",
    scenario = EXITS,
    apply = edits.wrapping(stateless, "restart", function() end),
  },
  {
    requirement = "jsonrpc:request:fails-when-lost",
    name = "waits on a process that has died",
    scenario = EXITS,
    transport = "stdio",
    stalls = true,
    apply = edits.wrapping(StdioLink, "end_calls", function() end),
  },
  {
    name = "repeats a lost call on a new process",
    scenario = EXITS,
    transport = "stdio",
    revision = protocol.MODERN,
    apply = edits.wrapping(Application, "request", function(original, application, command)
      local report = original(application, command)
      return report.error and original(application, command) or report
    end),
  },
}
