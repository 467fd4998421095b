--  The sessions of Streamable HTTP up to 2025-11-25, and the version header that goes with them.
local refusals = require("requirements.lib.refusals")
local syntax = require("harness.lua.mcp.syntax")

local SESSIONS = "basic/transports#session-management/"
local HEADER = "basic/transports#protocol-version-header/"
-- A client may have just set out to fetch each of the lists, and a request can cross with the refusal of the last.
local MOST_REFUSALS, MOST_OF_A_METHOD = 8, 3

---Whether the client has to have seen the answer to its initialize when it made this HTTP request.
---A ping, or the answer to one, may have crossed it.
---@param head Side
---@param channel Channel
---@return boolean
local function follows_handshake(head, channel)
  local conversation, message = channel.conversation, channel.opening
  local greeting = conversation.greeting
  if
    channel.is_aside
    or not (greeting and greeting.response and greeting.response.result)
    or conversation.has_ended
  then
    return false
  end
  local method = message and (message.method or message.request and message.request.method)
  local may_have_crossed = method == "ping" and not conversation.is_initialized
  local is_to_endpoint = head.target:match("^[^?]*") == greeting.channel.client.target:match("^[^?]*")
  return is_to_endpoint and message ~= greeting and not may_have_crossed and head.verb ~= "OPTIONS"
end

requirement "session:id:visible-ascii" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SESSIONS .. "2" },
  summary = "A session id has only visible ASCII characters.",
  trigger = "a server that assigns session ids",
  methods = { "initialize" },
  on_http_response = function(check, head)
    local id = head.headers["mcp-session-id"]
    if id then
      check:value(not id:find("[^!-~]"), "only characters from 0x21 to 0x7E", "Mcp-Session-Id", id)
    end
  end,
}

requirement "session:id:unguessable" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SESSIONS .. "1" },
  summary = "Session ids are unique, and one does not give the next away.",
  partial = "Whether the generator is a secure one.",
  reading = "A few ids have to differ from each other, and in at least ten places among them. That catches "
    .. "constants, counters and clocks; it cannot tell a weak generator from a secure one.",
}

requirement "session:id:sent-back" {
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SESSIONS .. "4" },
  summary = "Once the server has assigned a session id, each HTTP request carries it unchanged.",
  on_http_request = function(check, head, channel)
    local id = channel.conversation.session_id
    if syntax.for_header(id) and follows_handshake(head, channel) then
      check:equal(head.headers["mcp-session-id"], id, "Mcp-Session-Id")
    end
  end,
}

requirement "session:id:kept-safe" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { SESSIONS .. "3" },
  summary = "A client keeps its session id where others cannot get it.",
  unobservable = "How the id is stored and logged does not show on the wire.",
}

requirement "session:id:missing-400" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SESSIONS .. "5" },
  provoked = true,
  summary = "A server that will not serve a request without its session id gives status 400.",
  reading = "A server that assigns an id may still do without it. One that demands it of requests has to "
    .. "demand it of notifications and responses too, and on a connection that has carried the id.",
  on_flawed = refusals.on({ "no-session" }, function(check, outcome)
    check:that(outcome.ok or outcome.status == 400, "status 400, unless it is served", outcome:describe())
    local method = tostring(outcome.request.method)
    local refused = check.state[method]
    if outcome.ok and refused then
      check:cite(refused):that(false, ("status 400, as in #%d"):format(refused.seq), outcome:describe())
    end
    check.state[method] = refused or outcome.status == 400 and outcome.request or nil
  end),
}

requirement "session:ended:404" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SESSIONS .. "6" },
  provoked = true,
  summary = "The id of a session that has ended gets status 404.",
  partial = "Sessions that the server ends by itself.",
  reading = "The session is ended with DELETE. A server may refuse that with 405, and this is then not exercised. "
    .. "It holds for each kind of POST, for a GET and for a second DELETE.",
  on_http_exchange = function(check, channel)
    local status, verb = channel.server.status, channel.client.verb
    local has_other_cause = values.has(protocol.GATEWAY_STATUSES, status)
      or status >= 400 and values.get(channel.opening, "flaws", 2)
      or verb ~= "POST" and status == 405
    if
      channel.names_ended_session
      and not channel.is_aside
      and (verb == "POST" or verb == "GET" or verb == "DELETE" and channel.client.deliberate)
      and not has_other_cause
    then
      check:that(status == 404, "HTTP status 404", "HTTP " .. status)
    end
  end,
}

requirement "session:ended:initializes-anew" {
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SESSIONS .. "7" },
  provoked = true,
  summary = "After status 404 for its session id, a client sends a new initialize without that id.",
  reading = "The call that met the 404 may fail, and the handshake may wait for the next one.",
  subject_only = true,
  on_http_request = function(check, head, channel)
    local id, conversation = head.headers["mcp-session-id"], channel.conversation
    local latest = id and channel.opening and channel.opening.kind == "request" and check.state[id]
    -- Requests may be under way when the 404 comes, so only those count that begin after the one before.
    local follows_refusal = latest and latest.answer.status == 404 and latest.answer.seq < head.seq
    if latest and (follows_refusal or conversation.has_ended) and channel.opening.method == "initialize" then
      check:equal(id, nil, "Mcp-Session-Id")
    elseif latest and follows_refusal then
      local of_method = latest.methods[channel.opening.method] or 0
      if latest.count >= MOST_REFUSALS or of_method >= MOST_OF_A_METHOD then
        check:that(false, "a new initialize", ("the same session id after %d times 404"):format(latest.count))
      end
    end
    if id and channel.opening and channel.opening.kind == "request" then
      local chain, method =
        follows_refusal and latest or { count = 0, methods = {} }, tostring(channel.opening.method)
      chain.answer, chain.count, chain.methods[method] =
        channel.server, chain.count + 1, (chain.methods[method] or 0) + 1
      check.state[id] = chain
    end
  end,
}

requirement "session:ended:renewed-whole" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "client",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  page = "basic/transports#session-management",
  summary = "A session that replaces a lost one has the same capabilities, and a GET stream if that had one.",
  reading = "A client need not have either, so this only warns.",
  harm = "wrong-data",
  matters = "After the server restarts, its notifications and requests no longer arrive, and nothing says so.",
  mend = "Begin each session with the same code as the first.",
}

requirement "session:close:sends-delete" {
  level = "SHOULD",
  role = "client",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  statements = { SESSIONS .. "8" },
  summary = "A client that is closed ends its session with DELETE.",
}

requirement "session:errors:outlived" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  page = "basic/transports#session-management",
  summary = "A session goes on after one of its requests was refused, or its GET stream was closed.",
  reading = "A server may end a session at any time, but a client may also close that stream at any time.",
  harm = "outage",
  matters = "One bad message or dropped connection costs the client its subscriptions and all its running calls.",
  mend = "End a session for DELETE or when it has been idle, and not when one exchange fails or closes.",
}

requirement "session:ids:overlap-kept-apart" {
  level = "POLICY",
  profile = "robustness",
  role = "server",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  page = "basic/index#requests",
  summary = "Two overlapping requests with one id each get their own answer, or a refusal.",
  reading = "The client is at fault for reusing the id, and the specification leaves the server's part open.",
}

requirement "session:version-header:sent" {
  level = "MUST",
  role = "client",
  since = "2025-06-18",
  through = "2025-11-25",
  transport = "http",
  statements = { HEADER .. "1", "basic/lifecycle#version-negotiation/7" },
  summary = "Each HTTP request after initialize has the MCP-Protocol-Version header.",
  on_http_request = function(check, head, channel)
    if follows_handshake(head, channel) then
      local version = head.headers["mcp-protocol-version"]
      check:value(version, "a version header", "MCP-Protocol-Version", version)
    end
  end,
}

requirement "session:version-header:as-agreed" {
  level = "SHOULD",
  role = "client",
  since = "2025-06-18",
  through = "2025-11-25",
  transport = "http",
  statements = { HEADER .. "2" },
  summary = "The version header names the version that the server agreed to, not the one asked for.",
  on_http_request = function(check, head, channel)
    local version = head.headers["mcp-protocol-version"]
    local agreement = version and follows_handshake(head, channel) and channel.conversation.greeting.response
    local agreed = values.get(agreement, "result", "protocolVersion")
    -- A client that could not read the answer knows the session's id, and not its version.
    local has_given_up = head.verb == "DELETE" and not channel.conversation.is_initialized
    if protocol.is_known(agreed) and not has_given_up then
      check:cite(agreement):equal(version, agreed, "MCP-Protocol-Version")
    end
  end,
}

requirement "session:version-header:absent-is-older" {
  level = "SHOULD",
  role = "server",
  since = "2025-06-18",
  through = "2025-11-25",
  transport = "http",
  statements = { HEADER .. "3" },
  summary = "A request without the version header is taken for one of 2025-03-26.",
  reading = "It shows only in a server that agrees to 2025-03-26, whose clients send no such header.",
}

requirement "session:version-header:invalid-400" {
  level = "MUST",
  role = "server",
  since = "2025-06-18",
  through = "2025-11-25",
  transport = "http",
  statements = { HEADER .. "4" },
  provoked = true,
  summary = "A version header that is malformed, or names a version that the server lacks, gets status 400.",
  reading = "A GET may get 405 instead: a dual-era server can take an unknown version for a modern one.",
  on_flawed = refusals.on({ "invalid-version-header" }, function(check, outcome)
    check:status(outcome, 400)
  end),
}
