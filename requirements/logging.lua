-- Log messages.
local logs = require("harness.lua.mcp.logs")
local refusals = require("requirements.lib.refusals")

local PAGE = "server/utilities/logging"
local LOGGING = "a log message, as the fixture test_tool_with_logging sends"
local SHORTEST_CREDENTIAL = 8

---@param request? Message
---@return boolean
local function wants_logs(request)
  return request ~= nil and request.meta[logs.LEVEL_KEY] ~= nil and request.method ~= "subscriptions/listen"
end

---@param conversation Conversation
---@return boolean
local function any_wants_logs(conversation)
  for _, request in pairs(conversation.requests.pending.client) do
    if wants_logs(request) then
      return true
    end
  end
  return false
end

---@param check Check
---@param message Message
local function note_first_request(check, message)
  local conversation = message.channel.conversation
  check.state[conversation] = check.state[conversation] or message.kind == "request" and message or nil
end

---On stdio a log message does not say which request it is for, so any that wants logs will do. And until
---its first answer, a server of both eras may take its client for a legacy one.
---@param check Check
---@param log Message
---@return "asked"|"unasked"|"astray"|nil place nil if that cannot be told
local function place_of(check, log)
  local channel, conversation = log.channel, log.channel.conversation
  local opening = channel.opening
  if log.subscription then
    return "astray"
  elseif opening and wants_logs(opening) then
    return opening.response and "astray" or "asked"
  elseif channel.transport == "http" then
    return opening and (any_wants_logs(conversation) and "astray" or "unasked")
  elseif any_wants_logs(conversation) then
    return "asked"
  end
  local has_answered = values.get(check.state[conversation], "response")
  if has_answered and not conversation.session_revision and not log.channel.conversation:has_gap() then
    return wants_logs(channel.latest) and "astray" or "unasked"
  end
end

requirement "logging:capability:declared" {
  level = "MUST",
  role = "server",
  statements = { "*/" .. PAGE .. "#capabilities/1" },
  summary = "A server that sends log messages has declared the logging capability.",
  trigger = LOGGING,
  methods = { logs.METHOD },
  on_notification = function(check, log)
    local declared = log:capabilities("server")
    if declared then
      check:value(declared.logging, "the capability logging", "the capabilities", declared)
    end
  end,
}

requirement "logging:message:only-when-asked" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "#per-request-log-level/1" },
  summary = "No log message is sent for a request that names no log level.",
  reading = "On stdio, a log message passes while any request that named a level is under way, and what "
    .. "comes before the server's first answer is not judged.",
  trigger = LOGGING,
  methods = { logs.METHOD },
  on_peer_message = note_first_request,
  on_notification = function(check, log)
    local place = place_of(check, log)
    if place == "asked" or place == "unasked" then
      check:cite(log.cause):that(place == "asked", "no log message", "one that no request had asked for")
    end
  end,
}

requirement "logging:message:on-own-stream" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "#per-request-log-level/2" },
  summary = "A log message goes with the request that asked for it, before the response, and never with a "
    .. "subscription.",
  trigger = LOGGING,
  methods = { logs.METHOD },
  on_peer_message = note_first_request,
  on_notification = function(check, log)
    local place = place_of(check, log)
    if place == "asked" or place == "astray" then
      check:cite(log.cause):that(
        place == "asked",
        "a log message only before the response to the request that asked for it",
        "one after that, or on another stream"
      )
    end
  end,
}

requirement "logging:level:filters" {
  level = "SHOULD",
  role = "server",
  needs = { "logging" },
  page = PAGE .. "#log-levels",
  provoked = true,
  summary = "No log message is less severe than the level that the client asked for.",
  reading = "The text says this without a keyword, and the schema with a lower-case should.",
  methods = { logs.METHOD },
  subject_only = true,
  on_peer_message = function(check, message)
    if message.method == "logging/setLevel" then
      check.state[message.channel.conversation] = message
    end
  end,
  on_notification = function(check, log)
    local cause, setting = log.cause, check.state[log.channel.conversation]
    local is_in_force = cause
      and values.get(setting, "response", "result")
      and setting.response.seq < cause.seq
    local least = is_in_force and setting.params.level
      or cause and protocol.is_modern(log.revision) and cause.meta[logs.LEVEL_KEY]
    if logs.SEVERITY[least] and logs.SEVERITY[log.params.level] then
      check
        :cite(is_in_force and setting or cause)
        :value(logs.reaches(log.params.level, least), "nothing below " .. least, "level", log.params.level)
    end
  end,
}

requirement "logging:level:lets-through" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  needs = { "logging" },
  page = PAGE .. "#log-levels",
  summary = "Messages of the very level that was asked for are sent, also after a higher one was.",
  reading = "A server need not log, so this counts only if a new client that asks for debug gets them.",
}

requirement "logging:level:accepted" {
  level = "SHOULD",
  role = "server",
  needs = { "logging" },
  page = PAGE .. "#log-levels",
  provoked = true,
  summary = "A server that declares logging takes each of the eight levels, in logging/setLevel or in a "
    .. "request's _meta.",
  methods = { "logging/setLevel" },
  on_response = refusals.has_method("logging"),
}

requirement "logging:level:unknown-32602" {
  level = "SHOULD",
  role = "server",
  needs = { "logging" },
  statements = { "*/" .. PAGE .. "#error-handling/1" },
  provoked = true,
  summary = "A log level that does not exist is refused with -32602.",
  partial = "The code -32603 for a failure inside the server.",
  reading = "A server that does not declare logging may overlook the level.",
  on_flawed = refusals.with({ "unknown-level" }, { protocol.INVALID_PARAMS }),
}

requirement "logging:message:no-credentials" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  transport = "http",
  statements = { "*/" .. PAGE .. "#security/1" },
  summary = "A log message does not repeat the credentials that the client sent.",
  partial = "Other secrets, personal data and internal details, which cannot be recognised.",
  reading = "The latest Authorization and X-Api-Key headers are looked for.",
  trigger = LOGGING,
  methods = { logs.METHOD },
  on_peer_message = function(check, message)
    for _, name in ipairs({ "authorization", "x-api-key" }) do
      local credential = (message.headers[name] or ""):match("^%S* +(%S+)") or message.headers[name]
      check.state[name] = credential and #credential >= SHORTEST_CREDENTIAL and credential
        or check.state[name]
    end
  end,
  on_notification = function(check, log)
    for name, credential in pairs(check.state) do
      local is_repeated = json.encode(log.params):find(credential, 1, true)
      check:that(not is_repeated, "no credential in a log message", "that of the header " .. name)
    end
  end,
}

requirement "logging:message:any-data-tolerated" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  page = PAGE .. "#log-message-notifications",
  summary = "A call succeeds amid log messages of every level, whose data is any JSON value.",
}

requirement "logging:feature:phased-out" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { PAGE .. "#top/1", PAGE .. "#top/2" },
  summary = "New implementations do without the protocol's logging, and existing ones move away from it.",
  unobservable = "Traffic shows neither the age of an implementation nor its plans.",
}

requirement "logging:message:well-kept" {
  level = "SHOULD",
  role = "both",
  statements = { "*/" .. PAGE .. "#implementation-considerations/1", "*/" .. PAGE .. "#security/2" },
  summary = "Log messages are limited in rate, informative, consistently named, guarded and monitored.",
  unobservable = "None of this has a measure, and most is internal.",
}
