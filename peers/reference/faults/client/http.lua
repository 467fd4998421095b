-- Clients that post wrongly, or misread an event stream or its end.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local Decoder = require("harness.lua.trace.decoder")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local POSTS, SPELLINGS = "client/http/posts", "client/http/stream-spellings/"
local LOST = "client/http/lost-stream"

local function calling(edit)
  return edits.client_sends(function(message, bend, client)
    if message.method == "tools/call" then
      edit(bend, message, client)
    end
  end)
end

local function misreading(case, name, field_bug, misread)
  return {
    requirement = "http:stream:reads-any-spelling",
    name = name,
    field_bug = field_bug,
    scenario = SPELLINGS .. case,
    apply = edits.wrapping(Decoder, "data", function(original, wire, channel, event, bytes)
      original(wire, channel, event, event.from == "server" and misread(bytes) or bytes)
    end),
  }
end

local function replacing(pattern, replacement)
  return function(bytes)
    return (bytes:gsub(pattern, replacement))
  end
end

local function after_loss(act)
  return edits.wrapping(Application, "attempt", function(original, application, command)
    local report = original(application, command)
    local call = application.calls[command.id]
    if call.response then
      return report
    end
    return Application.report(act(application.client, call) or call)
  end)
end

local waiting_for_ever = after_loss(function()
  coroutines.wait(function() end)
end)

return {
  {
    requirement = "http:request:accepts-both",
    name = "gives event streams a weight of zero",
    scenario = POSTS,
    apply = calling(function(bend)
      bend.headers = { Accept = "application/json, text/event-stream; q=0.0" }
    end),
  },
  {
    requirement = "http:request:posted-to-endpoint",
    name = "sends a call with PUT",
    scenario = POSTS,
    apply = calling(function(bend)
      bend.verb = "PUT"
    end),
  },
  {
    requirement = "http:request:posted-to-endpoint",
    name = "adds a slash to the URL",
    scenario = POSTS,
    apply = calling(function(_, _, client)
      client.url = client.url:gsub("mcp$", "mcp/")
    end),
  },
  {
    requirement = "http:request:json-content-type",
    name = "calls its JSON a form",
    scenario = POSTS,
    apply = calling(function(bend)
      bend.headers = { ["Content-Type"] = "application/x-www-form-urlencoded" }
    end),
  },
  {
    requirement = "jsonrpc:message:well-formed",
    name = "posts an array",
    scenario = POSTS,
    transport = "http",
    apply = calling(function(bend, message)
      bend.body = json.encode({ message })
    end),
  },
  {
    requirement = "jsonrpc:message:well-formed",
    name = "posts two messages in a body",
    scenario = POSTS,
    transport = "http",
    apply = calling(function(bend, message)
      bend.body = json.encode(message):rep(2, "\n")
    end),
  },
  {
    requirement = "http:headers:names-any-case",
    name = "knows one spelling of Content-Type",
    scenario = POSTS,
    apply = edits.wrapping(Decoder, "head", function(original, wire, channel, event, bytes, ...)
      original(wire, channel, event, (bytes:gsub("CONTENT%-TYPE", "Unknown")), ...)
    end),
  },
  misreading("comments", "takes a comment for data", "F15", replacing("%f[^\n\0]:", "data:")),
  misreading("crlf", "takes CRLF for two line ends", "F16", replacing("\r\n", "\n\n")),
  misreading("crlf", "takes a split CRLF for two line ends", "F16", replacing("^\n", "\n\n")),
  misreading("cr", "knows no line end but LF", "F16", replacing("\r", " ")),
  misreading("fields", "needs a space after the colon", nil, replacing("data:{", "other:")),
  misreading("fields", "keeps only the last line of data", nil, replacing("data: {\n", "")),
  misreading("bom", "takes a byte-order mark for part of a field", nil, replacing("\xEF", "?")),
  {
    requirement = "http:stream:reads-any-spelling",
    name = "compares the media type whole",
    scenario = SPELLINGS .. "media-type",
    apply = edits.wrapping(Decoder, "head", function(original, wire, channel, event, bytes, ...)
      original(wire, channel, event, (bytes:gsub("event%-stream;", "event-stream+")), ...)
    end),
  },
  {
    requirement = "jsonrpc:request:fails-when-lost",
    name = "waits on a legacy stream that has ended",
    field_bug = "F17",
    scenario = LOST,
    transport = "http",
    revision = protocol.LEGACY,
    stalls = true,
    apply = waiting_for_ever,
  },
  {
    requirement = "jsonrpc:request:fails-when-lost",
    name = "waits on a stream that has ended",
    field_bug = "F17",
    scenario = LOST,
    transport = "http",
    revision = "2026-07-28",
    stalls = true,
    apply = waiting_for_ever,
  },
  {
    requirement = "http:stream:lost-request-reissued",
    name = "repeats a lost request with its id",
    scenario = LOST,
    apply = after_loss(function(client, call)
      return client:transmit(call.sent):wait()
    end),
  },
  {
    requirement = "http:stream:lost-request-reissued",
    name = "tries to resume a modern stream",
    scenario = LOST,
    apply = after_loss(function(client)
      Client.fetch(client, "GET", { headers = { ["Last-Event-ID"] = "1" } })
    end),
  },
  {
    name = "makes a lost request anew",
    scenario = LOST,
    transport = "http",
    apply = after_loss(function(client, call)
      return client:request(call.sent.method, values.merge(call.sent.params))
    end),
  },
  {
    requirement = "jsonrpc:request:fails-when-lost",
    name = "waits on after an error page",
    scenario = "client/http/failed-post",
    transport = "http",
    revision = protocol.MODERN,
    stalls = true,
    apply = waiting_for_ever,
  },
  {
    requirement = "lifecycle:close:ends-calls",
    name = "leaves the connections of its calls open when it is closed",
    scenario = "client/lifecycle/close",
    transport = "http",
    revision = protocol.MODERN,
    stalls = true,
    apply = edits.wrapping(Client, "close", function() end),
  },
  {
    requirement = "meta:given:kept",
    name = "puts its progress token in place of the application's _meta",
    scenario = "client/lifecycle/envelope/auto",
    transport = "stdio",
    apply = edits.client_requests("tools/call", function(params)
      params._meta["com.example/trace"] = not params._meta.progressToken and params._meta["com.example/trace"]
        or nil
    end),
  },
  {
    requirement = "message:members:reads-any-form",
    name = "passes on an error's data only if it is an object",
    scenario = "client/variety/errors/whole",
    transport = "stdio",
    revision = protocol.MODERN,
    apply = edits.wrapping(Application, "report", function(original, call)
      local report = original(call)
      if report.error and not values.is_object(report.error.data) then
        report.error.data = nil
      end
      return report
    end),
  },
}
