-- The traffic that surrounds a scripted client's own in a replay. The scenario does not see it, and the
-- rules hold only what leaks into it against the server. It calls no tool but a fixture or its stand-in, and
-- changes nothing for a server's other users.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local exclusions = require("peers.client.exclusions")
local inputs = require("harness.lua.mcp.inputs")
local logs = require("harness.lua.mcp.logs")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local META = protocol.META
local SLOW, SLOW_STATE = "test_slow_tool", "test_slow_tool_state"
local CHANGES = { promptsListChanged = true, resourcesListChanged = true }
local SECOND_CLIENT = { name = "mcpspar-second-client", version = "2" }
local OPPOSITE =
  { ["resources/subscribe"] = "resources/unsubscribe", ["resources/unsubscribe"] = "resources/subscribe" }
local NO_PROMPT = "mcpspar-no-such-prompt"
local STATE_POLL_MS = 10
-- A stand-in does real work, and costs a stdio process, so it runs only beside these scenarios.
local BESIDE_SLOW_STAND_IN = { "server/circumstances/every-request", "server/progress/any-request" }

-- Of the scenario's requests, so many are each preceded or accompanied by others.
local MOST_DISTURBED = {
  http = { plain = 2, bent = 2, overlapped = 2, sessions = 1 },
  stdio = { plain = 8, bent = 8, overlapped = 4 },
}

---Work that is not stopped would pile up in the server, so a worker finds out once whether it is.
---@type table<string, boolean> by subject and revision
local stops_work = {}

---@class ServerBackground
---@field t Context
---@field client Client
---@field has table<string, true>
---@field is_modern boolean
---@field second? Client in a legacy session of its own. A modern one is just another envelope
---@field calls table<Call, true>
---@field held Call[] what stays open until the end
---@field own Call[] the scenario's
---@field overlap? Call
---@field unwanted? Call to be cancelled before the scenario's first request
---@field is_disturbing? boolean
---@field left table<string, integer>
local ServerBackground = {}
ServerBackground.__index = ServerBackground

---@param params? table
---@return table
local function marked(params)
  local meta = values.merge(values.get(params, "_meta"), { [protocol.CIRCUMSTANCE_KEY] = true })
  return values.merge(params, { _meta = meta })
end

---@param method string
---@param params? table
---@param bend? Bend
---@param client? Client
---@return Call
function ServerBackground:send(method, params, bend, client)
  client = client or self.client
  if client.connection and not values.get(bend, "is_held") then
    client.connection:await_idle()
  end
  -- A server without sessions may look a cancelled id up among the requests of all its users.
  local is_shared = client.url and not (self.is_modern or client.session_id or client.sse)
  bend = values.merge(bend, { id = is_shared and math.random(1 << 29, 1 << 30) or nil })
  local call = getmetatable(client).send(client, method, marked(params), bend)
  call.is_background, self.calls[call] = true, true
  return call
end

---@return Call
function ServerBackground:round_trip()
  return self:send(self.is_modern and "server/discover" or "ping"):wait()
end

---@return table capabilities that differ from the client's wherever they can
function ServerBackground:other_capabilities()
  local all = inputs.capabilities(self.t.revision)
  return values.covers(self.client.capabilities, all) and {}
    or values.merge(all, self.is_modern and tasks.DECLARING or nil)
end

---@param capabilities table
---@param wants_logs boolean
---@return table meta of a modern request, none of which may outlast it
function ServerBackground:other_envelope(capabilities, wants_logs)
  return {
    [META.client_info] = SECOND_CLIENT,
    [META.client_capabilities] = capabilities,
    [logs.LEVEL_KEY] = wants_logs and "debug" or nil,
    progressToken = "second-" .. self.t.recorder:new_id(),
  }
end

---@param capabilities table
---@param wants_logs boolean
---@return Call call of the second client if there is one, or else of the same
function ServerBackground:other_request(capabilities, wants_logs)
  local t, params = self.t, {}
  local method = t.capabilities.tools and "tools/list" or self.is_modern and "server/discover" or "ping"
  if t:has_fixture("test_simple_text") then
    method, params = "tools/call", { name = "test_simple_text", arguments = {} }
  end
  if self.is_modern and self.has["second-client"] then
    params._meta = self:other_envelope(capabilities, wants_logs)
  end
  return self:send(method, params, nil, self.second)
end

---It comes after the first, so that what the server keeps of the latest handshake is its.
function ServerBackground:open_second_session()
  local t = self.t
  local older = values.filter(t.job.subject.revisions, function(revision)
    return revision ~= t.revision and protocol.is_between(revision, nil, t.revision)
  end)[1]
  local options = { revision = older, connection = self.client.connection, handshake = false }
  local second = getmetatable(t).client(t, options)
  second.capabilities = next(self:other_capabilities()) and inputs.capabilities(second.revision) or {}
  ---@diagnostic disable-next-line: duplicate-set-field
  function second.initialize_params(_, version)
    return marked(getmetatable(second).initialize_params(second, version))
  end
  if not second.sse and second:initialize().ok and second.session_id ~= self.client.session_id then
    self.second = second
    second.stream = second:transmit({}, { verb = "GET", is_held = true })
  end
end

---Has the second client of a legacy server ask for the opposite of what the first just did, in a new session.
---@param call Call
function ServerBackground:contradict(call)
  local method, params = call.sent.method, call.sent.params
  if method ~= "logging/setLevel" and not OPPOSITE[method] then
    return
  elseif self:may("sessions") then
    self.second:close()
    self.second = nil
    self:open_second_session()
  end
  local level = params.level == "debug" and "emergency" or "debug"
  local opposite = OPPOSITE[method] and { uri = params.uri } or { level = level }
  if self.second then
    self:send(OPPOSITE[method] or method, opposite, nil, self.second):wait()
  end
end

---@return string
function ServerBackground:subject()
  return self.t.revision .. (self.t.job.url or table.concat(self.t.job.command, " "))
end

---@return Call? call nil unless there is a fixture that runs until it is cancelled
function ServerBackground:start_slow_work()
  local t = self.t
  local can_start = t:stand_in(SLOW) and values.has(BESIDE_SLOW_STAND_IN, t.job.run.name)
    or t:has_fixture(SLOW) and t:has_fixture(SLOW_STATE) and stops_work[self:subject()] ~= false
  if can_start then
    local key = ("background %d %.6f"):format(t.recorder:new_id(), event_loop.now())
    local params = { name = SLOW, arguments = { key = key }, _meta = { progressToken = key } }
    return self:send("tools/call", params, { is_held = true })
  end
end

---@param call Call
function ServerBackground:cancel(call)
  call:abort()
  local deadline = event_loop.now() + self.t.timeout_ms
  if call.sent.params.name ~= SLOW or stops_work[self:subject()] ~= nil then
    return
  end
  local state
  repeat
    coroutines.pause(STATE_POLL_MS)
    local asked = self:send("tools/call", { name = SLOW_STATE, arguments = call.sent.params.arguments })
    state = values.get(asked:wait().result, "content", 1, "text")
  until state ~= "running" or event_loop.now() > deadline
  stops_work[self:subject()] = state == "stopped" or state == "unknown"
end

---@return Call? listen
function ServerBackground:listen()
  -- Other runs change a fixture server's tools, and a client that hears of it forgets their headers.
  local filter = values.merge(CHANGES, { toolsListChanged = not self.t:is_fixture_server() or nil })
  local params = { notifications = filter, _meta = { [logs.LEVEL_KEY] = "debug" } }
  return self.is_modern and self:send("subscriptions/listen", params, { is_held = true }) or nil
end

---A refusal before dispatch, one by a handler, and a tool's own failure.
function ServerBackground:provoke_errors()
  local t = self.t
  if self.is_modern then
    self:send("server/discover", {}, { version = "2099-01-01" }):wait()
  end
  if t:has_fixture("test_error_handling") then
    self:send("tools/call", { name = "test_error_handling", arguments = {} }, { deliberate = true }):wait()
  end
  self:fail_a_request(true)
end

---Keeps from the scenario what the server sends for the background.
function ServerBackground:hide_notifications()
  local client = self.client
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.receive(_, message)
    getmetatable(client).receive(client, message)
    local is_background = self.calls[client.calls[message.subscription or message.cause]]
      or message.method == logs.METHOD and self.is_disturbing
    if message.kind == "notification" and is_background then
      table.remove(client.notifications)
    end
  end
end

---@param t Context
---@param client Client
---@param has table<string, true>
---@param earlier? ServerBackground that of another of the scenario's clients
---@return ServerBackground
function ServerBackground.begin(t, client, has, earlier)
  local fields = { t = t, client = client, has = has, calls = {}, held = {}, own = {} }
  local self = setmetatable(fields, ServerBackground)
  self.is_modern, self.left = protocol.is_modern(t.revision), values.merge(MOST_DISTURBED[t.transport])
  self:hide_notifications()
  -- To a modern server on HTTP, all our clients are one.
  if not (earlier and self.is_modern and client.url) then
    self:set_up()
  end
  return self
end

function ServerBackground:set_up()
  local has, client = self.has, self.client
  self.held[#self.held + 1] = has.subscribed and self:listen() or nil
  self.held[#self.held + 1] = has.overlapping and self:start_slow_work() or nil
  self.unwanted = has["after-cancellation"] and (self:start_slow_work() or self:listen()) or nil
  self.held[#self.held + 1] = self.unwanted
  if has.subscribed and not self.is_modern then
    client:open_stream()
  end
  if has["second-client"] and client.session_id then
    self:open_second_session()
  end
  if has["after-error"] then
    self:provoke_errors()
  end
  -- Its answer shows that what was sent before has arrived.
  if not (has["after-error"] and self.is_modern) then
    self:round_trip()
  end
end

---@param kind string
---@return boolean
function ServerBackground:may(kind)
  self.left[kind] = self.left[kind] - 1
  return self.left[kind] >= 0
end

---A server may clear what it keeps of a request only when that succeeds.
---@param is_by_handler boolean it is refused by a handler, if there is a harmless one, and not before dispatch
---@return Call
function ServerBackground:fail_a_request(is_by_handler)
  local has_prompts = self.t.capabilities.prompts and not exclusions.covers(self.client.excluded, NO_PROMPT)
  local name = is_by_handler and has_prompts and NO_PROMPT or nil
  local meta = self.is_modern and self:other_envelope(self:other_capabilities(), true) or nil
  local method = name and "prompts/get" or "mcpspar/no-such-method"
  return self:send(method, { name = name, _meta = meta }, { deliberate = true }):wait()
end

---What a server holds for one request only has to come just before that.
function ServerBackground:disturb()
  local has, unwanted = self.has, self.unwanted
  self.is_disturbing, self.unwanted = true, nil
  if has["second-client"] and (self.is_modern or self.second) then
    self:other_request(self:other_capabilities(), true):wait()
  end
  local latest = has["after-error"] and self:fail_a_request(#self.own % 2 == 1)
  if unwanted then
    self:cancel(unwanted)
  elseif has["after-cancellation"] and not (self.is_modern and self.client.url) then
    local params = { requestId = (latest or self:round_trip()).id }
    self.client:notify("notifications/cancelled", params, { deliberate = true }).is_background = true
  end
  self.is_disturbing = false
end

---Called before each of the scenario's requests.
---@param is_plain boolean
function ServerBackground:precede(is_plain)
  local is_busy = values.filter(self.own, function(call)
    return not call:is_over() and call.sent.method ~= "subscriptions/listen"
  end)[1]
  -- An error without an id, for what the scenario wrote by other means, would be taken for the background's.
  local latest = values.get(self.client.link.sent, #(self.client.link.sent or {}))
  local may_be_refused = latest
    and latest.request
    and latest.request.deliberate
    and not latest.is_background
    and not latest.response
  if
    is_busy
    or may_be_refused
    or latest and not latest.request
    or self.client.unanswered
    or not coroutine.isyieldable()
  then
    return
  elseif self.overlap then
    self.overlap:wait()
  end
  local previous = self.own[#self.own]
  if self.second and previous and previous.ok then
    self:contradict(previous)
  end
  if self:may(is_plain and "plain" or "bent") then
    self:disturb()
  end
end

---Called as each of the scenario's requests has been sent.
---@param call Call
---@param is_plain boolean
function ServerBackground:accompany(call, is_plain)
  table.insert(self.own, call)
  local is_slow = protocol.NAMED_BY[call.sent.method]
  if self.has.overlapping and is_plain and is_slow and coroutine.isyieldable() and self:may("overlapped") then
    local capabilities = next(self.client.capabilities) and {} or self:other_capabilities()
    -- On a shared stream, its logs could not be told from those of the scenario's request.
    self.overlap = self:other_request(capabilities, self.client.url ~= nil)
  end
end

function ServerBackground:finish()
  if self.overlap then
    self.overlap:wait()
  end
  for _, call in ipairs(self.held) do
    self:cancel(call)
  end
  if self.second then
    self.second:close()
  end
  -- The process goes on to another scenario, which must not get what is still to come for this one.
  if not self.client.url and not self.client.link.ended and not self.client.link.channel.client.ended then
    self:round_trip()
  end
  self.client.receive = nil
end

return ServerBackground
