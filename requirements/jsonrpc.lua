-- JSON-RPC itself: the kinds of message, who may send each, and which draw a reply.
local tasks = require("harness.lua.mcp.tasks")
local validity = require("harness.lua.mcp.validity")

local get = values.get

local STDIO, HTTP = "basic/transports/stdio", "basic/transports/streamable-http"

requirement "jsonrpc:message:well-formed" {
  added = 1,
  level = "MUST",
  role = "both",
  statements = {
    "*/basic/index#messages/1",
    "*/basic/index#result-responses/2",
    "2025-11-25/basic/index#top/1",
    "basic/transports/index#messages/1",
    "2025-11-25/basic/transports#top/1",
    STDIO .. "#top/1",
    STDIO .. "#top/3",
    STDIO .. "#top/4",
    "2025-11-25/basic/transports#stdio/1",
    "2025-11-25/basic/transports#stdio/3",
    "2025-11-25/basic/transports#stdio/4",
    HTTP .. "#sending-messages/5",
    "2025-11-25/basic/transports#sending-messages-to-the-server/4",
  },
  summary = "Each line of stdio, HTTP body and event is one JSON-RPC 2.0 request, notification or "
    .. "response, in UTF-8.",
  reading = "Blank lines, events without data and the bodies of HTTP error pages are not messages.",
  on_message = function(check, message)
    local value = message.value
    check
      :that(
        value ~= nil,
        "JSON",
        message.problem and message.problem .. " of " .. values.clip(message.raw, 120)
      )
      :value(values.is_object(value), "an object", "the message", value)
      :equal(get(value, "jsonrpc"), "2.0", "jsonrpc")
      :value(message.kind ~= "invalid", "a method, a result or an error", "the message", value)
    if check.broken then
      return
    end
    local parts = (value.method ~= nil and 1 or 0)
      + (value.result ~= nil and 1 or 0)
      + (value.error ~= nil and 1 or 0)
    check
      :value(parts == 1, "just one of method, result and error", "the message", value)
      :value(
        value.params == nil or values.is_object(value.params),
        "params to be an object",
        "params",
        value.params
      )
      :value(
        value.result == nil or values.is_object(value.result),
        "the result to be an object",
        "result",
        value.result
      )
  end,
}

requirement "jsonrpc:request:answered" {
  added = 1,
  level = "MUST",
  role = "server",
  page = "basic/index#responses",
  summary = "A valid request gets a response, which JSON-RPC demands for every call.",
  reading = "The response has to come within --timeout. A subscription stays open, and a legacy "
    .. "stream that gave an event id may be closed for the client to resume. A server whose input has "
    .. "ended, or has had a malformed line, need not finish its work.",
  on_peer_message = function(check, message)
    if validity.is_malformed(message) then
      check.state[message.channel.conversation] = true
    end
  end,
  on_response = function(check, response)
    if response.request then
      check:that(true, "a response")
    end
  end,
  on_unanswered = function(check, request, why)
    local side = request.channel.server
    local is_released = request.channel.transport == "stdio"
      and (request.channel.client.ended or check.state[request.channel.conversation])
    local is_resumable = why == "ended" and side.last_event_id and not protocol.is_modern(request.revision)
    if
      request.method == "subscriptions/listen"
      or is_resumable
      or is_released
      or validity.is_large_id(request.id)
      or values.has(protocol.GATEWAY_STATUSES, side.status)
    then
      return
    end
    local ending = side.status and ("HTTP %d without one"):format(side.status)
      or "the connection or the process ended first"
    check:that(false, "a response to " .. request:summary(), why == "timeout" and "none in time" or ending)
  end,
}

requirement "jsonrpc:request:client:answered" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  page = "basic/index#messages",
  summary = "A legacy server's request gets a response, whatever string or integer its id is.",
}

requirement "jsonrpc:notification:no-id" {
  level = "MUST",
  role = "both",
  statements = { "*/basic/index#notifications/2" },
  summary = "A notification has no id, not even a null one.",
  reading = "A message is meant as a notification if its method begins with notifications/.",
  trigger = "a notification from the subject",
  on_message = function(check, message)
    if message.method and message.method:find("^notifications/") then
      check:equal(message.id, nil, "id")
    end
  end,
}

requirement "jsonrpc:notification:no-reply" {
  level = "MUST",
  role = "both",
  statements = { "*/basic/index#notifications/1" },
  provoked = true,
  summary = "A notification draws no response, even if its method is unknown or its params are wrong.",
  reading = "Over HTTP a server may refuse it with an error status, and an error without an id.",
  subject_only = true,
  -- On a shared stream an error without an id is only guessed to be about the latest message.
  on_response = function(check, response)
    local cause, channel = response.request, response.channel
    if not cause or cause.kind ~= "notification" or cause.batch or validity.is_malformed(cause) then
      return
    elseif
      channel.transport == "stdio"
      and not (cause.follows_fault or next(channel.conversation.requests.pending.client))
    then
      check:that(false, "no response to " .. cause:summary(), response:summary())
    end
  end,
}

requirement "jsonrpc:direction:no-server-requests" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = {
    "basic/patterns/index#top/1",
    "basic/patterns/mrtr#top/1",
    STDIO .. "#receiving-messages/2",
    HTTP .. "#receiving-messages/2",
  },
  summary = "A modern server sends responses and notifications, and never a request.",
  reading = "A stdio process that also holds a legacy session may send requests for that.",
  on_message = function(check, message)
    local channel = message.channel
    if channel.transport == "http" or not channel.conversation.session_revision then
      local is_request = message.kind == "request"
      check:that(not is_request, "no request from the server", is_request and message:summary() or nil)
    end
  end,
}

requirement "jsonrpc:direction:no-client-responses" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { STDIO .. "#sending-messages/1", HTTP .. "#sending-messages/6" },
  summary = "A modern client sends no response, even to a server that wrongly makes a request.",
  on_response = function(check, response)
    check:that(false, "no response from the client", response:summary())
  end,
}

requirement "jsonrpc:result:states-type" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#result-responses/3" },
  summary = "Every result says what kind it is, in resultType.",
  on_result = function(check, response)
    -- A dual-era server may take a request without this version for a legacy one.
    local request = response.request
    if request and (request.meta[META.protocol_version] == response.revision or not request.deliberate) then
      local result_type = get(response.result, "resultType")
      check:value(type(result_type) == "string", "a resultType string", "resultType", result_type)
    end
  end,
}

local DEFINED_TYPES = { "complete", "input_required", "task" }

---@param capabilities table
---@return boolean
local function has_unknown_extension(capabilities)
  if values.is_object(capabilities.extensions) then
    for name in pairs(capabilities.extensions) do
      if name ~= tasks.EXTENSION then
        return true
      end
    end
  end
  return false
end

requirement "jsonrpc:result:known-type" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#resulttype/1" },
  summary = "A resultType is one of the core protocol, or of an extension that the client declared.",
  reading = "Any value passes if the client declares an extension that mcpspar does not know. The use "
    .. "of task is judged with the tasks extension.",
  on_result = function(check, response)
    local result_type, declared = get(response.result, "resultType"), response:capabilities("client")
    if declared and type(result_type) == "string" and not has_unknown_extension(declared) then
      check:value(
        values.has(DEFINED_TYPES, result_type),
        "complete or input_required",
        "resultType",
        result_type
      )
    end
  end,
}

requirement "jsonrpc:result:unknown-type-invalid" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { "basic/index#resulttype/2", "basic/index#resulttype/1" },
  summary = "A result with a resultType that the client does not know reaches the application as an error.",
}

requirement "jsonrpc:result:absent-type-alike" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "client",
  since = "2026-07-28",
  page = "basic/index#resulttype",
  summary = "A client that takes a result without a resultType for one method takes it for the others.",
  reading = "Only the results of older servers have to be taken so, and a client may refuse all of a modern one's.",
  harm = "compatibility",
  matters = "A server that leaves resultType out seems to work, until one of its features does not.",
  mend = "Read resultType in one place, before the result is decoded by its method.",
}

requirement "jsonrpc:message:reads-large" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "both",
  page = "basic/transports",
  settings = { large_message_kib = 256 },
  summary = "A message far beyond the 64 KiB of common line readers and pipes is read whole, and a client "
    .. "writes one whole.",
  reading = "No size limit is specified. A server may turn a large body away with status 413.",
}
