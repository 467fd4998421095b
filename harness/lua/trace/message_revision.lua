-- Decides by which revision a client's message is judged, and so whether an array is a batch.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local message_revision = {}

---@param version any
---@return string
function message_revision.legacy(version)
  local is_dated = type(version) == "string" and version:find("^%d%d%d%d%-%d%d%-%d%d$")
  return is_dated and protocol.is_later(protocol.LEGACY, version) and version or protocol.LEGACY
end

---A request that lacks the envelope is a legacy one only once a handshake has begun. Before that
---it is judged by the run's revision, which is how a forgotten envelope gets noticed.
---@param conversation Conversation
---@param message Message
---@return string
function message_revision.of_client(conversation, message)
  local declared = message.meta[protocol.META.protocol_version]
  local named = declared or message.headers["mcp-protocol-version"]
  local names_modern = protocol.is_known(named) and protocol.is_modern(named)
  -- Only a request has an envelope, so anything else that names a session is that session's.
  if message.kind ~= "request" and not declared and message.headers["mcp-session-id"] then
    names_modern = names_modern and not conversation.agreed_revision
  end
  local eras, run = conversation.declared.eras, conversation.default_revision
  local modern = names_modern and named or run and protocol.is_modern(run) and run or protocol.MODERN
  -- A server is not held to the rules of an era that it does not speak, whatever it is sent.
  if eras and eras.modern and not eras.legacy then
    return modern
  elseif message.method == "initialize" then
    -- A client asks for its newest revision, also in the runs of an older one.
    local asked = message_revision.legacy(message.params.protocolVersion)
    local revision = run and protocol.is_later(asked, run) and run or asked
    conversation.greeting, conversation.session_revision = message, conversation.agreed_revision or revision
    return revision
  elseif eras and not eras.modern then
    return conversation.session_revision or run or conversation.revision
  elseif names_modern or declared ~= nil and declared ~= conversation.session_revision then
    return modern
  end
  if named and not conversation.agreed_revision and values.get(conversation.greeting, "is_response_lost") then
    conversation.session_revision = message_revision.legacy(named)
  end
  local known = conversation.session_revision or run
  if known or message.channel.transport == "stdio" then
    return known or conversation.revision
  end
  return message_revision.legacy(named or protocol.WITHOUT_HEADER)
end

---@param version string
---@return boolean
local function has_batches(version)
  return protocol.is_known(version) and protocol.revision(version).batches == true
end

---@param conversation Conversation
---@param array Message
---@return boolean is_batch whether it is to be taken for its members
function message_revision.allows_batch(conversation, array)
  local answered = array.from == "server"
    and (array.channel.opening or conversation.requests.pending.client[values.get(array.value, 1, "id")])
  if array.deliberate and array.from == "client" or answered and answered.batch then
    -- What a server makes of a batch that it was sent on purpose is for the scenario to judge.
    return true
  end
  local revision = conversation.session_revision or conversation.default_revision
  local named = array.channel.client.headers["mcp-protocol-version"]
  if revision and not (named and protocol.is_known(named) and protocol.is_modern(named)) then
    return has_batches(revision)
  end
  local is_modern = protocol.is_modern(conversation.revision)
    or values.get(array.value, 1, "params", "_meta", protocol.META.protocol_version)
  return not is_modern and has_batches(named or protocol.WITHOUT_HEADER)
end

return message_revision
