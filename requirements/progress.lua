-- Progress. Before 2026-07-28 it may flow either way, so each rule also has a twin for the other role.
local RequestIndex = require("harness.lua.trace.request_index")

local ASKER = { client = "server", server = "client" }
local PROGRESS = "notifications/progress"
local REPORTING = "a progress notification, as the fixture test_tool_with_progress sends"

---@param place string
---@return string modern
---@return string legacy
local function both(place)
  return "2026-07-28/basic/patterns/progress#" .. place, "2025-11-25/basic/utilities/progress#" .. place
end

---@param place string
---@return string
local function legacy(place)
  return (select(2, both(place)))
end

---@param check Check
---@param request Message
local function check_type(check, request)
  local token = request.meta.progressToken
  if token ~= nil then
    check:value(
      type(token) == "string" or values.is_integer(token),
      "a string or an integer",
      "progressToken",
      token
    )
  end
end

---HTTP requests may come from many clients, unless they are of one session. In a scenario, only a
---server/discover shows that a further client has come.
---@param earlier Message
---@param later Message
---@param discovered? integer the event of the latest server/discover
---@return boolean
local function share_sender(earlier, later, discovered)
  local session, channel = earlier.headers["mcp-session-id"], earlier.channel
  local is_one_client = channel.transport == "stdio"
    or channel.conversation.default_revision ~= nil and (discovered or 0) <= earlier.seq
  return session == later.headers["mcp-session-id"] and (session ~= nil or is_one_client)
end

---@type RequestTest
local function is_other(other, request)
  return other ~= request and not other.deliberate
end

---@param check Check
---@param request Message
local function check_unique(check, request)
  local token, state = request.meta.progressToken, check.state
  state.discovered = request.method == "server/discover" and request.seq or state.discovered
  if token == nil or request.channel.conversation.is_unordered then
    return
  end
  local other = request.channel.conversation.requests:with_token(request.from, token, is_other, request)
  local is_active = other
    and RequestIndex.awaits_response(other)
    and not (other.channel.outlet or other.channel).server.ended
    and share_sender(other, request, state.discovered)
  check
    :cite(other or nil)
    :value(not is_active, "a token that no request under way has", "progressToken", token)
end

---@param report Message
---@return Message? request
local function request_of(report)
  local token, opening = report.params.progressToken, report.channel.opening
  if
    opening
    and opening.from ~= report.from
    and token ~= nil
    and values.same(opening.meta.progressToken, token)
  then
    return opening
  end
  return report.channel.conversation.requests:with_token(ASKER[report.from], token)
end

---@param check Check
---@param report Message
local function check_known(check, report)
  local conversation, token = report.channel.conversation, report.params.progressToken
  local is_given = request_of(report) or conversation.requests:was_token_given(ASKER[report.from], token)
  if is_given or not conversation:has_gap() then
    check:value(is_given, "a token that a request gave", "progressToken", token)
  end
end

---@param check Check
---@param report Message
local function check_rises(check, report)
  local request, done = request_of(report), report.params.progress
  if request and type(done) == "number" then
    local earlier = check.state[request]
    if earlier then
      check
        :cite(earlier)
        :value(done > earlier.params.progress, "more than " .. earlier.params.progress, "progress", done)
    end
    check.state[request] = report
  end
end

---A task goes on after its request is answered, and what is on different streams may arrive in any order.
---@param check Check
---@param report Message
local function check_in_time(check, report)
  local request = request_of(report)
  local response = request and request.response
  local requests, token = report.channel.conversation.requests, report.params.progressToken
  if not request then
    if requests:was_token_answered(ASKER[report.from], token) then
      check:that(false, "no progress after the response", "a progress notification")
    end
  elseif not RequestIndex.began_task(request) and (not response or response.channel == report.channel) then
    check:cite(response):that(not response, "no progress after the response", "a progress notification")
  end
end

requirement "progress:token:type" {
  level = "MUST",
  role = "client",
  statements = { both("progress-flow/1") },
  summary = "A progress token is a string or a whole number.",
  trigger = "a request that asks for progress",
  on_request = check_type,
}

requirement "progress:token:unique" {
  level = "MUST",
  role = "client",
  statements = { both("progress-flow/2") },
  summary = "No two requests that are under way have the same progress token.",
  trigger = "a request that asks for progress",
  on_request = check_unique,
}

requirement "progress:token:valid-from-server" {
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  statements = { legacy("progress-flow/1"), legacy("progress-flow/2") },
  summary = "The progress token of a server's request is a string or a whole number, and is not in use.",
  trigger = "a request to the client that asks for progress, as the fixture test_withdrawn_ping makes",
  on_request = function(check, request)
    check_type(check, request)
    check_unique(check, request)
  end,
}

requirement "progress:token:accepted" {
  level = "MUST",
  role = "server",
  page = "basic/index#_meta",
  summary = "A request that is served without a progress token is served with one, of either type.",
  reading = "A server need never report progress.",
}

requirement "progress:report:any-token" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  page = "basic/index#_meta",
  summary = 'A tool that reports progress does so for each token, also for 0, "" and one that was used before.',
  reading = "A server need never report progress, so a silence counts only if it recurs while a new token gets "
    .. "reports.",
}

requirement "progress:report:known-token" {
  level = "MUST",
  role = "server",
  statements = { both("behavior-requirements/1") },
  summary = "Progress is reported only for a token that a request gave, with the same type.",
  trigger = REPORTING,
  methods = { PROGRESS },
  on_notification = check_known,
}

requirement "progress:report:rises" {
  level = "MUST",
  role = "server",
  statements = { both("progress-flow/3") },
  summary = "Each report of a request's progress has a higher value than the one before.",
  trigger = REPORTING,
  methods = { PROGRESS },
  on_notification = check_rises,
}

requirement "progress:report:stops-at-response" {
  level = "MUST",
  role = "server",
  statements = { both("implementation-notes/3") },
  summary = "No progress is reported for a request after its response.",
  reading = "A task's progress may outlive the response, and a report on another stream may arrive late.",
  trigger = REPORTING,
  methods = { PROGRESS },
  on_notification = check_in_time,
}

requirement "progress:report:valid-from-client" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = {
    legacy("behavior-requirements/1"),
    legacy("progress-flow/3"),
    legacy("implementation-notes/3"),
  },
  summary = "A client reports progress only for a token that a server's request gave, with rising values, "
    .. "and until it answers.",
  reading = "On HTTP each message has its own connection and may be overtaken, so only the token is judged.",
  methods = { PROGRESS },
  on_notification = function(check, report)
    check_known(check, report)
    if report.channel.transport == "stdio" then
      check_rises(check, report)
      check_in_time(check, report)
    end
  end,
}

requirement "progress:token:tracked" {
  level = "SHOULD",
  role = "client",
  statements = { both("implementation-notes/1") },
  summary = "Progress reaches only the call whose token it has, and one for no call under way does no harm.",
}

requirement "progress:token:server:tracked" {
  added = 3,
  level = "SHOULD",
  role = "server",
  statements = { both("implementation-notes/1") },
  summary = "A server keeps track of the progress tokens that are in use.",
  unobservable = "The record is internal. The progress:report requirements check what it is for.",
}

requirement "progress:token:sent-when-wanted" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  page = "basic/index#_meta",
  summary = "When the application asks for progress, the request has a progress token.",
}

requirement "progress:report:delivered-before-result" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  page = "basic/index#notifications",
  summary = "Progress that comes right before the response reaches the application in order, and raises no error.",
}

requirement "progress:report:considerate" {
  level = "SHOULD",
  role = "both",
  statements = { legacy("progress-flow/4"), (both("progress-flow/4")), both("implementation-notes/2") },
  summary = "Progress is reported at a moderate rate, with a message that helps a person.",
  unobservable = "Neither the rate nor helpfulness has a measure.",
}
