-- Servers that get the legacy handshake, ping or batches wrong, or do not keep to the handshake.
local ServerCall = require("peers.server.call")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local json = require("native.json")
local message_revision = require("harness.lua.trace.message_revision")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local values = require("harness.lua.core.values")

local HANDSHAKE, NEGOTIATION = "server/lifecycle/handshake", "server/lifecycle/version-negotiation"

---@param choose fun(asked: string): string? the version to answer with, if not the usual
local function agreeing(choose)
  return edits.server_sends(function(message, call)
    if call.method == "initialize" and message.result then
      message.result.protocolVersion = choose(call.params.protocolVersion) or message.result.protocolVersion
    end
  end)
end

local function before(method, act)
  return edits.wrapping(features.legacy, method, function(original, call)
    act(call)
    original(call)
  end)
end

local function asking(method)
  return function(call)
    call:send({ jsonrpc = "2.0", id = "early-" .. call.server.recorder:new_id(), method = method })
  end
end

local asks_for_roots = before("ping", asking("roots/list"))

return {
  {
    requirement = "lifecycle:handshake:server-waits",
    name = "asks for roots before the client is ready",
    scenario = HANDSHAKE,
    apply = asks_for_roots,
  },
  {
    requirement = "lifecycle:version:echo-or-counter-offer",
    name = "echoes any version",
    scenario = NEGOTIATION,
    apply = agreeing(tostring),
  },
  {
    requirement = "lifecycle:version:echo-or-counter-offer",
    name = "counter-offers a version that it does not agree to",
    scenario = NEGOTIATION,
    transport = "http",
    apply = agreeing(function(asked)
      return not protocol.is_known(asked) and "2025-06-18" or asked == "2025-06-18" and protocol.LEGACY or nil
    end),
  },
  {
    requirement = "lifecycle:version:counter-offers-latest",
    name = "counter-offers an old version",
    scenario = NEGOTIATION,
    transport = "http",
    apply = agreeing(function(asked)
      return not protocol.is_known(asked) and "2025-03-26" or nil
    end),
  },
  {
    requirement = "lifecycle:operation:keeps-to-handshake",
    name = "asks a client that has no roots for them",
    scenario = "server/ping",
    apply = asks_for_roots,
  },
  {
    requirement = "lifecycle:operation:keeps-to-handshake",
    name = "gives a legacy client input_required",
    scenario = HANDSHAKE,
    transport = "stdio",
    apply = edits.server_results("tools/list", function(result)
      result.resultType = "input_required"
    end),
  },
  {
    requirement = "lifecycle:operation:heeds-handshake",
    name = "asks an older client that has no roots for them",
    scenario = "server/ping",
    transport = "stdio",
    apply = asks_for_roots,
  },
  {
    requirement = "ping:request:empty-result",
    name = "answers a ping with a pong",
    scenario = "server/ping",
    apply = edits.server_results("ping", function(result)
      result.pong = true
    end),
  },
  {
    requirement = "ping:request:empty-result",
    name = "answers a ping with an empty array",
    scenario = "server/ping",
    transport = "stdio",
    apply = edits.server_results("ping", function(_, message)
      message.result = json.array()
    end),
  },
  {
    requirement = "ping:request:empty-result",
    name = "refuses a ping without params",
    scenario = "server/ping",
    transport = "stdio",
    apply = edits.wrapping(features.legacy, "ping", function(original, call)
      return call.message.value.params and original(call)
        or not call.answered and call:error(protocol.INVALID_PARAMS)
    end),
  },
  {
    requirement = "jsonrpc:batch:received",
    name = "refuses batches",
    scenario = "server/batches",
    apply = edits.wrapping(message_revision, "allows_batch", function()
      return false
    end),
  },
  {
    requirement = "jsonrpc:batch:received",
    name = "serves only the first message of a batch",
    scenario = "server/batches",
    transport = "stdio",
    stalls = true,
    apply = server_takes(function(call)
      return call.message.batch and call.message ~= call.message.batch[1]
    end),
  },
  {
    requirement = "jsonrpc:batch:refused-since-removed",
    name = "serves batches in every revision",
    scenario = "server/batches",
    apply = edits.wrapping(message_revision, "allows_batch", function()
      return true
    end),
  },
  {
    name = "refuses a version that it lacks, and pings before the client is ready",
    scenario = { HANDSHAKE, NEGOTIATION },
    transport = "stdio",
    apply = function()
      before("ping", asking("ping"))()
      edits.wrapping(features.legacy, "initialize", function(original, call)
        local asked = call.params.protocolVersion
        return (protocol.is_known(asked) and original or function(_)
          call:error(
            protocol.INVALID_PARAMS,
            { data = { supported = { protocol.LEGACY }, requested = asked } }
          )
        end)(call)
      end)()
    end,
  },
  {
    name = "answers a batch with one array",
    scenario = "server/batches",
    revision = "2025-03-26",
    apply = edits.wrapping(ServerCall, "send", function(original, call, message, ...)
      local batch = call.message and call.message.batch
      if not batch then
        return original(call, message, ...)
      end
      batch.answers = batch.answers or json.array()
      table.insert(batch.answers, message)
      local requests = values.filter(batch, function(member)
        return member.kind == "request"
      end)
      return #batch.answers == #requests
        and call.responder:deliver(json.encode(batch.answers), { is_last = true })
    end),
  },
  {
    requirement = "jsonrpc:batch:received",
    name = "leaves the errors out of its answer to a batch",
    scenario = "server/batches",
    transport = "stdio",
    stalls = true,
    apply = edits.server_sends(function(message, call)
      return not (message.error and call.message.batch) and nil
    end),
  },
  {
    requirement = "lifecycle:version:echo-or-counter-offer",
    name = "agrees to any date between two of its versions",
    scenario = "server/lifecycle/version-negotiation",
    transport = "http",
    apply = edits.server_sends(function(message, call)
      local asked = call.method == "initialize" and call.params.protocolVersion
      if asked and asked > "2024-11-05" and asked < protocol.LEGACY then
        message.result.protocolVersion = asked
      end
    end),
  },
}
