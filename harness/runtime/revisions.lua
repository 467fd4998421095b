-- Decides by which revision a client's message is judged, and so whether an array is a batch.
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

local revisions = {}

-- What a request over HTTP that names no version has to be taken for.
local BEFORE_VERSION_HEADER = "2025-03-26"

---@param version any
---@return string
function revisions.legacy(version)
  local is_dated = type(version) == "string" and version:find("^%d%d%d%d%-%d%d%-%d%d$")
  return is_dated and version < protocol.LEGACY and version or protocol.LEGACY
end

---A request that lacks the envelope is a legacy one only once a handshake has begun. Before that
---it is judged by the run's revision, which is how a forgotten envelope gets noticed.
---@param conversation Conversation
---@param message Message
---@return string
function revisions.of_client(conversation, message)
  local declared = message.meta[protocol.META.protocol_version]
  local surveyed = conversation.knowledge.surveyed
  -- A server is not held to the rules of an era that it does not speak, whatever it is sent.
  if surveyed and next(surveyed) == protocol.MODERN and not next(surveyed, protocol.MODERN) then
    return protocol.MODERN
  elseif message.method == "initialize" then
    -- A client asks for its newest revision, also in the runs of an older one.
    local asked, run = revisions.legacy(message.params.protocolVersion), conversation.default_revision
    local revision = run and run < asked and run or asked
    conversation.greeting, conversation.session_revision = message, conversation.agreed_revision or revision
    return revision
  end
  local named = declared or message.headers["mcp-protocol-version"]
  if surveyed and not surveyed[protocol.MODERN] then
    return conversation.session_revision or conversation.default_revision or conversation.revision
  elseif protocol.is_known(named) and protocol.is_modern(named) then
    return named
  elseif declared ~= nil and declared ~= conversation.session_revision then
    return protocol.MODERN
  end
  local known = conversation.session_revision or conversation.default_revision
  if known or message.channel.transport == "stdio" then
    return known or conversation.revision
  end
  return revisions.legacy(named or BEFORE_VERSION_HEADER)
end

---@param conversation Conversation
---@param array Message
---@return boolean is_batch whether it is to be taken for its members
function revisions.allows_batch(conversation, array)
  local answered = array.from == "server"
    and (array.channel.opening or conversation.pending.client[values.get(array.value, 1, "id")])
  if array.deliberate and array.from == "client" or answered and answered.batch then
    -- What a server makes of a batch that it was sent on purpose is for the scenario to judge.
    return true
  end
  local revision = conversation.session_revision or conversation.default_revision
  local named = array.channel.client.headers["mcp-protocol-version"]
  if revision and not (named and protocol.is_known(named) and protocol.is_modern(named)) then
    return revision == protocol.BATCHING
  end
  local is_modern = protocol.is_modern(conversation.revision)
    or values.get(array.value, 1, "params", "_meta", protocol.META.protocol_version)
  return not is_modern and (named or protocol.BATCHING) == protocol.BATCHING
end

return revisions
