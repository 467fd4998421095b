-- Request ids. Only in the legacy revisions do servers make requests and clients answer them, so what
-- binds those roles has IDs of its own.
local RequestIndex = require("harness.lua.trace.request_index")
local validity = require("harness.lua.mcp.validity")

local get, scope_of = values.get, RequestIndex.scope_of

local SHOW_BODY_WAS_READ = { protocol.METHOD_NOT_FOUND, protocol.INVALID_PARAMS, protocol.MISSING_CAPABILITY }

---@param check Check
---@param request Message
local function check_type(check, request)
  check:value(validity.is_id(request.id), "a string or an integer", "id", request.id)
end

requirement "jsonrpc:request:id-type" {
  added = 1,
  level = "MUST",
  role = "client",
  statements = { "*/basic/index#requests/1", "*/basic/index#requests/2" },
  summary = "A request's id is a string or a whole number, and never null.",
  on_request = check_type,
}

requirement "jsonrpc:request:server:id-type" {
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  statements = { "basic/index#requests/1", "basic/index#requests/2" },
  summary = "The id of a legacy server's request is a string or a whole number, and never null.",
  trigger = "a request from the server, as the fixture test_sampling makes",
  on_request = check_type,
}

---@type RequestTest
local function is_in_same_scope(earlier, request)
  return earlier ~= request
    and not earlier.deliberate
    and protocol.is_modern(earlier.revision) == protocol.is_modern(request.revision)
    and scope_of(earlier) == scope_of(request)
end

---@param check Check
---@param request Message
local function check_unique(check, request)
  local conversation = request.channel.conversation
  local depends_on_order = conversation.is_unordered and protocol.is_modern(request.revision)
  if scope_of(request) and request.id ~= json.null and not depends_on_order then
    local requests, may_repeat = conversation.requests, request.method ~= "initialize"
    local earlier = may_repeat and requests:with_id(request.from, request.id, is_in_same_scope, request)
      or nil
    local is_taken = earlier and RequestIndex.holds_its_id(earlier)
      or may_repeat and requests:was_id_taken(request)
    check:cite(earlier):value(not is_taken, "an id of its own", "the same id", request.id)
  end
end

requirement "jsonrpc:request:id-unique" {
  level = "MUST",
  role = "client",
  statements = { "*/basic/index#requests/3" },
  summary = "A request's id is not that of another that is under way, nor in a legacy session of any earlier one.",
  reading = "A request that HTTP turned away may be sent again as it was. In 2026-07-28 a cancellation "
    .. "by either side frees an id.",
  on_request = check_unique,
  on_peer_message = function(check, message)
    -- The session's id is not known until the result of the request that begins it.
    local request = message.request
    if request and request.method == "initialize" and message.channel.opening then
      check_unique(check, request)
    end
  end,
}

requirement "jsonrpc:request:server:id-unique" {
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  statements = { "basic/index#requests/3" },
  summary = "A legacy server uses each request id once in a session.",
  reading = "A request that is replayed on a resumed stream is the same request.",
  trigger = "a request from the server, as the fixture test_sampling makes",
  on_request = function(check, request)
    if not request.channel.client.headers["last-event-id"] then
      check_unique(check, request)
    end
  end,
}

---Notes a peer whose requests leave it unclear which id a response ought to have.
---@param check Check
---@param message Message
local function note_confusion(check, message)
  local is_shared = message.channel.transport == "stdio" or message.channel.is_sse or message.from == "server"
  if validity.may_be_misread(message) or (is_shared and message.displaces) then
    check.state[message.channel.conversation] = true
  end
end

---An error may lack its id if the request was turned away before its body was read.
---@param response Message
---@return boolean
local function may_be_anonymous(response)
  local request, channel = response.request, response.channel
  if request and (request.kind ~= "request" or request.batch or validity.may_be_misread(request)) then
    return true
  elseif request and request.displaces then
    -- With that id, the refusal would pass for the answer to the earlier request.
    return true
  elseif not channel.opening then
    return request ~= nil and request.deliberate == true
  end
  return channel.server.status >= 400 and not values.has(SHOW_BODY_WAS_READ, get(response.error, "code"))
end

---A reused modern stdio process may still answer what an earlier scenario cancelled. That had lower ids.
---@param check Check
---@param response Message
---@return boolean
local function is_for_earlier_scenario(check, response)
  local first = check.state[response.channel]
  return math.type(first) == "integer" and math.type(response.id) == "integer" and response.id < first
end

requirement "jsonrpc:response:echoes-id" {
  added = 1,
  level = "MUST",
  role = "server",
  statements = { "*/basic/index#result-responses/1", "*/basic/index#error-responses/1" },
  summary = "A response has the id of the request that it answers, with the same type.",
  reading = "An error sent with a 4xx or 5xx status may have a null id or none, unless it faults the "
    .. "method, the params, the capabilities, a modern version or a header that differs from the body, or "
    .. "the same refusal of another id has that. A request "
    .. "that was cancelled may still be answered. The "
    .. "refusal of a request whose id is still in use may have none. The "
    .. "answer to a request whose id is invalid, or beyond 2^53, is not judged.",
  on_peer_message = function(check, message)
    note_confusion(check, message)
    local channel = message.channel
    local is_reused = channel.transport == "stdio" and channel.conversation.is_partial
    if is_reused and protocol.is_modern(message.revision) and not channel.conversation:has_gap() then
      check.state[channel] = check.state[channel] or message.id
    end
  end,
  on_response = function(check, response)
    local channel = response.channel
    local is_anonymous, asked = response.id == nil or response.id == json.null, channel.opening
    local request = response.request or asked
    local is_bare = channel.transport == "http" and not channel.is_sse and not (asked and asked.method)
    if
      is_anonymous and response.kind == "error" and may_be_anonymous(response)
      or request and request.kind == "request" and not validity.is_readable_id(request.id)
    then
      return
    elseif asked and asked.kind == "request" and not asked.batch then
      check:cite(asked):equal(response.id, asked.id, "id")
    elseif not response.request and (is_bare or check.state[channel.conversation]) then
      -- It may answer raw bytes, an unreadable message or a bare GET, so there is no id to compare with.
      return
    elseif not response.request and is_for_earlier_scenario(check, response) then
      return
    end
    check:value(response.request and not is_anonymous, "the id of an unanswered request", "id", response.id)
  end,
}

requirement "jsonrpc:response:client:echoes-id" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/index#result-responses/1", "basic/index#error-responses/1" },
  summary = "A legacy client's response has the id of the request that it answers, with the same type.",
  reading = "An error may lack the id of a request that was malformed, or whose id is beyond 2^53. One that "
    .. "refuses a whole batch has none.",
  on_peer_message = function(check, message)
    note_confusion(check, message)
    check.state.saw_batch = check.state.saw_batch or message.batch ~= nil
  end,
  on_response = function(check, response)
    local conversation = response.channel.conversation
    local is_anonymous = response.kind == "error" and (response.id == nil or response.id == json.null)
    local is_excused = conversation.is_partial
      or check.state[conversation]
      or is_anonymous and check.state.saw_batch
    if response.request or not is_excused then
      check:value(response.request, "the id of an unanswered request", "id", response.id)
    end
  end,
}

requirement "jsonrpc:id:type-matters" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  page = "basic/index#requests",
  summary = 'The ids 7 and "7" are two ids, so requests that have them can be under way at once.',
  reading = "The schema allows both types. Few clients mix them, so this only warns.",
  harm = "compatibility",
  matters = "Of two such requests, one is refused, gets the other's answer, or can no longer be cancelled.",
  mend = "Key the requests that are under way by the id and its type.",
}

local LARGE_ID = {
  level = "POLICY",
  profile = "robustness",
  page = "basic/index#responses",
  summary = "An integer id beyond 2^53 comes back digit for digit.",
  reading = "MCP sets no bound on ids, but JSON lets a parser limit its numbers to those of a double, which "
    .. "is also their type in the schema. An error without an id will do. A rounded id or silence will not.",
  on_response = function(check, response)
    if
      validity.is_large_id(response.id) and (response.request or not response.channel.conversation.is_partial)
    then
      check:value(response.request, "the id of an unanswered request", "id", response.id)
    end
  end,
}

requirement "jsonrpc:response:echoes-large-id"(values.merge(LARGE_ID, { role = "server" }))

requirement "jsonrpc:response:client:echoes-large-id"(
  values.merge(LARGE_ID, { role = "client", through = "2025-11-25" })
)

requirement "jsonrpc:response:matched-by-id" {
  level = "MUST",
  role = "client",
  page = "basic/index#messages",
  summary = "Each response reaches the caller of its request, in whatever order they come.",
}
