-- JSON-RPC itself, which every revision and both roles share.
local get = values.get

requirement "jsonrpc:message:well-formed" {
  level = "MUST",
  role = "both",
  statements = { "*/basic/index#messages/1", "*/basic/index#result-responses/2" },
  summary = "Each message is one JSON-RPC 2.0 request, notification or response, in UTF-8.",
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

requirement "jsonrpc:request:id-type" {
  level = "MUST",
  role = "client",
  statements = { "*/basic/index#requests/1", "*/basic/index#requests/2" },
  summary = "A request's id is a string or a whole number, and never null.",
  on_request = function(check, request)
    check:value(
      type(request.id) == "string" or values.is_integer(request.id),
      "a string or an integer",
      "id",
      request.id
    )
  end,
}

---An error may lack its id if the request was turned away before its body was read.
---@param response Message
---@return boolean
local function may_be_anonymous(response)
  local request, status = response.request, response.channel.server.status
  if request and request.kind ~= "request" then
    return true
  elseif not status then
    return request ~= nil and request.deliberate == true
  end
  local code = get(response.error, "code")
  local shows_body_was_read = code == protocol.METHOD_NOT_FOUND or code == protocol.INVALID_PARAMS
  return status >= 400 and not shows_body_was_read
end

requirement "jsonrpc:response:echoes-id" {
  level = "MUST",
  role = "server",
  statements = { "*/basic/index#result-responses/1", "*/basic/index#error-responses/1" },
  summary = "A response has the id of the request that it answers, with the same type.",
  reading = "An error sent with a 4xx or 5xx status may have a null id or none, unless it faults the "
    .. "method or the params. A request that was cancelled may still be answered.",
  on_response = function(check, response)
    local is_anonymous = response.id == nil or response.id == json.null
    if is_anonymous and response.kind == "error" and may_be_anonymous(response) then
      return
    end
    local asked = response.channel.opening
    if response.channel.transport == "http" and not asked then
      -- The request was raw bytes or had no body, so there is no id to compare with.
      return
    elseif asked and asked.kind == "request" then
      check:cite(asked):equal(response.id, asked.id, "id")
    end
    check:value(response.request and not is_anonymous, "the id of an unanswered request", "id", response.id)
  end,
}

requirement "jsonrpc:error:shape" {
  level = "MUST",
  role = "server",
  statements = { "*/basic/index#error-responses/2", "*/basic/index#error-responses/3" },
  summary = "An error has a whole-number code and a text message.",
  trigger = "a request that the server refuses",
  on_error = function(check, response)
    local code, message = get(response.error, "code"), get(response.error, "message")
    check
      :value(values.is_integer(code), "an integer code", "code", code)
      :value(type(message) == "string", "a string message", "message", message)
  end,
}

-- These come from a gatekeeper or a gateway, and say nothing of how the server treats requests.
local NOT_THE_SERVERS_WORD = { 301, 302, 303, 307, 308, 401, 403, 407, 408, 413, 429, 502, 503, 504 }

requirement "jsonrpc:request:answered" {
  level = "MUST",
  role = "server",
  page = "basic/index#responses",
  summary = "A valid request gets a response, which JSON-RPC demands for every call.",
  reading = "The response has to come within --timeout. A subscription stays open, and a legacy "
    .. "stream that gave an event id may be closed for the client to resume.",
  on_response = function(check, response)
    if response.request then
      check:that(true, "a response")
    end
  end,
  on_unanswered = function(check, request, why)
    local side = request.channel.server
    local is_resumable = why == "ended" and side.last_event_id and not protocol.is_modern(request.revision)
    if
      request.method == "subscriptions/listen"
      or is_resumable
      or values.has(NOT_THE_SERVERS_WORD, side.status)
    then
      return
    end
    local ending = side.status and ("HTTP %d without one"):format(side.status)
      or "the connection or the process ended first"
    check:that(false, "a response to " .. request:summary(), why == "timeout" and "none in time" or ending)
  end,
}

requirement "jsonrpc:result:states-type" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#result-responses/3" },
  summary = "Every result says what kind it is, in resultType.",
  on_result = function(check, response)
    -- A dual-era server may take a request without a version for a legacy one.
    local request = response.request
    if request and (request.meta[META.protocol_version] or not request.deliberate) then
      local result_type = get(response.result, "resultType")
      check:value(type(result_type) == "string", "a resultType string", "resultType", result_type)
    end
  end,
}

requirement "jsonrpc:method:unknown-32601" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  page = "basic/index#error-codes",
  summary = "A method that the server does not have is refused with -32601.",
}
