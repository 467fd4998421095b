-- Clients whose messages or headers are wrong.
local Call = require("peers.client.call")
local Client = require("peers.client")
local META = require("harness.lua.mcp.protocol").META
local edits = require("peers.reference.faults.edits")

local ENVELOPE, HANDSHAKE = "client/lifecycle/envelope/auto", "client/lifecycle/handshake"

local function with_header(method, name, value)
  return edits.client_sends(function(message, bend)
    if message.method == method then
      bend.headers = { [name] = value }
    end
  end)
end

return {
  {
    requirement = "jsonrpc:message:well-formed",
    name = "omits jsonrpc",
    scenario = ENVELOPE,
    apply = edits.client_requests("prompts/list", function(_, message)
      message.jsonrpc = nil
    end),
  },
  {
    requirement = "jsonrpc:request:id-type",
    name = "uses a fractional id",
    scenario = HANDSHAKE,
    apply = edits.wrapping(Client, "send", function(original, client, method, params)
      return original(client, method, params, { id = client.last_id + 1.5 })
    end),
  },
  {
    requirement = "lifecycle:envelope:stamped-on-every-request",
    name = "forgets the envelope on one method",
    scenario = ENVELOPE,
    apply = edits.client_requests("completion/complete", function(params)
      params._meta = nil
    end),
  },
  {
    requirement = "lifecycle:envelope:stamped-on-every-request",
    name = "lets the caller's _meta replace the envelope",
    scenario = ENVELOPE,
    apply = edits.wrapping(Client, "stamp", function(original, client, method, params, bend)
      return params._meta and params or original(client, method, params, bend)
    end),
  },
  {
    requirement = "lifecycle:envelope:stamped-on-every-request",
    name = "leaves the capabilities off a listen",
    scenario = ENVELOPE,
    apply = edits.client_requests("subscriptions/listen", function(params)
      params._meta[META.client_capabilities] = nil
    end),
  },
  {
    requirement = "lifecycle:envelope:names-client",
    name = "stays anonymous",
    scenario = ENVELOPE,
    apply = edits.client_requests("tools/call", function(params)
      params._meta[META.client_info] = nil
    end),
  },
  {
    requirement = "lifecycle:envelope:header-matches-meta",
    name = "sends a stale version header",
    scenario = ENVELOPE,
    transport = "http",
    apply = with_header("resources/read", "MCP-Protocol-Version", "2025-11-25"),
  },
  {
    requirement = "lifecycle:envelope:header-matches-meta",
    name = "probes without the version header",
    scenario = ENVELOPE,
    transport = "http",
    apply = with_header("server/discover", "MCP-Protocol-Version", false),
  },
  {
    requirement = "http:request:accepts-both",
    name = "accepts only JSON",
    scenario = HANDSHAKE,
    transport = "http",
    apply = with_header("notifications/initialized", "Accept", "application/json"),
  },
  {
    requirement = "http:headers:mirror-body",
    name = "omits Mcp-Name for a resource",
    scenario = ENVELOPE,
    transport = "http",
    apply = with_header("resources/read", "Mcp-Name", false),
  },
  {
    requirement = "http:headers:mirror-body",
    name = "upper-cases Mcp-Method",
    scenario = ENVELOPE,
    transport = "http",
    apply = with_header("tools/list", "Mcp-Method", "TOOLS/LIST"),
  },
  {
    requirement = "http:response:reads-both-forms",
    name = "cannot read a stream",
    scenario = "client/http/response-forms",
    transport = "http",
    apply = edits.wrapping(Call, "receive", function(original, call, message)
      if message.channel.server.media_type ~= "text/event-stream" then
        original(call, message)
      end
    end),
  },
  {
    requirement = "lifecycle:handshake:initialize-first",
    name = "lists before the handshake",
    scenario = HANDSHAKE,
    apply = edits.wrapping(Client, "greet", function(original, client, ...)
      client:request("tools/list")
      return original(client, ...)
    end),
  },
  {
    requirement = "lifecycle:handshake:initialize-shape",
    name = "initializes without clientInfo",
    scenario = HANDSHAKE,
    apply = edits.client_requests("initialize", function(params)
      params.clientInfo = nil
    end),
  },
  {
    requirement = "lifecycle:handshake:sends-initialized",
    name = "never sends initialized",
    scenario = HANDSHAKE,
    stalls = true,
    apply = edits.wrapping(Client, "notify", function() end),
  },
}
