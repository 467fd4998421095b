-- Scripted clients whose every request is checked: that it is answered, with its own answer, and as it was
-- before. docs/exploring.md has the calls.
local Answers = require("scenarios.lib.checked.answers")
local forms = require("scenarios.lib.checked.forms")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local markers = require("scenarios.lib.checked.markers")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

local MOST_ASKED_AGAIN = 12
local CHANGE_NOTHING = {
  "server/discover",
  "ping",
  "prompts/get",
  "resources/read",
  "completion/complete",
  "subscriptions/listen",
}

---@class CheckedServer
---@field t Context
---@field clients Client[] those that are open
---@field noted Noted[]
---@field by_call table<Call, Noted>
---@field answers Answers
---@field endless table<Call, true> requests that are not to be waited for
---@field cancelled table<Client, true> those whose latest deed was a cancellation
---@field is_over? boolean nothing more can be learned
local CheckedServer = values.merge(require("scenarios.lib.checked.flows"))
CheckedServer.__index = CheckedServer
CheckedServer.CHECKS = Answers.CHECKS

---The fixtures that give the same whenever they are called.
CheckedServer.STATELESS_TOOLS = {
  "test_simple_text",
  "test_structured_content",
  "greet",
  "test_x_mcp_header",
  "test_tool_with_progress",
  "test_error_handling",
  "test_multiple_content_types",
  "test_logging_tool",
  "test_tool_with_logging",
  "json_schema_2020_12_tool",
  "test_x_mcp_header_types",
  "test_image_content",
  "test_embedded_resource",
  "test_audio_content",
  "test_resource_link",
}

---@param t Context
---@return CheckedServer
function CheckedServer.new(t)
  return setmetatable({
    t = t,
    clients = {},
    noted = {},
    by_call = {},
    answers = Answers.new(t),
    endless = {},
    cancelled = {},
    questions = {},
    works = {},
    tasks = {},
  }, CheckedServer)
end

---@param self CheckedServer
---@param client Client
---@param message table
---@return boolean
local function changes_nothing(self, client, message)
  local method, params = message.method, values.object(message.params)
  if params.cursor or params.requestState or params.inputResponses or params.task then
    return false
  elseif method ~= "tools/call" then
    return listings.BY_METHOD[method] ~= nil or values.has(CHANGE_NOTHING, method)
  end
  return self.t:has_fixture(params.name) and values.has(CheckedServer.STATELESS_TOOLS, params.name)
    or get(client.tools[params.name], "annotations", "readOnlyHint") == true
end

---@param self CheckedServer
---@param call Call
---@param bend Bend
local function note(self, call, bend)
  local client, message = call.client, call.sent
  local params = values.merge(message.params)
  params._meta = nil
  local asked = json.encode({ message.method, params, client.capabilities, client.revision })
  local is_plain = not (call.bent or bend.deliberate)
  local noted = {
    call = call,
    params = params,
    key = is_plain and changes_nothing(self, client, message) and asked or nil,
    target = message.method .. " " .. tostring(params.name),
    markers = markers.within(asked),
    follows_cancellation = self.cancelled[client],
  }
  self.noted[#self.noted + 1], self.by_call[call], self.cancelled[client] = noted, noted, nil
end

---@param client Client
---@return boolean whether the server cannot tell it from its other users
function CheckedServer.is_anonymous(client)
  return client.url ~= nil and not (client.sse or client.session_id or protocol.is_modern(client.revision))
end

---@param options? ClientOptions
---@return Client
function CheckedServer:client(options)
  local client = self.t:client(values.merge({ completes = true }, options))
  if CheckedServer.is_anonymous(client) then
    probes.use_rare_ids(client)
  end
  local transmit, tools = client.transmit, {}
  function client.transmit(_, message, bend, earlier_round)
    if message.method == "tools/call" then
      -- Told of a change, it would forget which parameters to mirror, though these tools are as they were.
      tools = values.merge(tools, client.tools)
      client.tools = tools
    end
    local call = transmit(client, message, bend, earlier_round)
    if call.id ~= nil and not earlier_round then
      self.t:renew_deadline()
      note(self, call, bend or {})
    elseif message.method == "notifications/cancelled" then
      self.cancelled[client] = true
    end
    return call
  end
  forms.extend(client)
  self:hold_questions(client)
  table.insert(self.clients, client)
  return client
end

---@param name any
---@return string? arguments those that --call gives for that tool
function CheckedServer:arguments_for(name)
  for _, option in ipairs(self.t.job.calls) do
    local named, given = option:match("^([^=]*)=(.*)")
    if named and named == name then
      return given
    end
  end
end

---@param name string
---@return table params of the call that --call gives with its arguments, which may hold credentials
function CheckedServer:given(name)
  local given = self:arguments_for(name) or self.t:skip(("needs --call '%s={...}'"):format(name))
  ---@cast given -nil
  return { name = name, arguments = json.decode(given) }
end

---@param call Call
local function await_sent(call)
  call:wait_for(function()
    return call.request
  end)
end

---Cancels a request as soon as it is on the wire.
---@param call Call
function CheckedServer:cancel(call)
  await_sent(call)
  call:abort()
  self.cancelled[call.client] = true
end

---Cancels a request that is over, as happens when the two cross.
---@param call Call
function CheckedServer:cancel_late(call)
  if self:review() then
    call.client:notify("notifications/cancelled", { requestId = call.id })
  end
end

---Closes the connection of a request as soon as that is on the wire.
---@param call Call
function CheckedServer:disconnect(call)
  await_sent(call)
  call:disconnect()
end

---Sends half of an HTTP request, and closes its connection after another request has been answered.
---@param client Client
function CheckedServer:break_off(client)
  local call = client:raw(forms.half_a_request(client))
  probes.follow_up(client)
  call:disconnect()
end

---@param self CheckedServer
---@param noted Noted one that is over
local function review(self, noted)
  local call = noted.call
  if call.status == 404 and call.client.session_id then
    if noted.follows_cancellation then
      self.t:check("cancellation:race:survived"):succeeded(call, "the next request")
    end
    self.t:note("the server has ended the session, and with it the conversation")
    self.is_over = true
  elseif call.response or call:acknowledgment() then
    self.is_over = self.answers:add(noted)
  elseif not probes.is_refused(call) then
    -- The rule sees neither what is deliberate, nor a subscription, nor a connection that was refused.
    local is_listen = call.sent.method == "subscriptions/listen"
    self.t
      :check(
        is_listen and "subscriptions:listen:server:acknowledges-first" or "jsonrpc:request:answered",
        call
      )
      :that(false, "an answer to " .. call.sent.method, call:describe())
    self.is_over = true
  end
end

---Judges the requests that are over.
---@return boolean can_go_on
function CheckedServer:review()
  for _, noted in ipairs(self.noted) do
    local call = noted.call
    if
      not (self.is_over or noted.is_reviewed)
      and (call:acknowledgment() or call:is_over() and not call.aborted)
    then
      noted.is_reviewed = true
      review(self, noted)
    end
  end
  return not self.is_over
end

---Waits for all the requests that are under way; for a subscription, until it is acknowledged.
function CheckedServer:settle()
  for _, noted in ipairs(self.noted) do
    if not (noted.is_reviewed or self.endless[noted.call] or noted.call:is_over()) and self:review() then
      noted.call:wait_for(function()
        return noted.call:acknowledgment()
      end)
    end
  end
end

---Ends a client, with whatever it has under way.
---@param client Client
function CheckedServer:close(client)
  self:leave_flows(client)
  self.clients = values.filter(self.clients, function(other)
    return other ~= client
  end)
  client:close()
end

---@param self CheckedServer
---@param requests Noted[]
local function ask_again(self, requests)
  for i = 1, math.min(#requests, MOST_ASKED_AGAIN) do
    local call = requests[i].call
    if values.has(self.clients, call.client) and self:review() then
      call.client:request(call.sent.method, requests[i].params)
    end
  end
end

---Asks again where a refusal may be due to the conversation, shows that the server lives, and judges the rest.
function CheckedServer:finish()
  self:answer_all()
  self:settle()
  self:review()
  local refused, served = self.answers:doubts()
  ask_again(self, served)
  for _, client in ipairs(self.clients) do
    self:leave_flows(client)
    if self:review() then
      probes.follow_up(client)
    end
  end
  ask_again(self, refused)
  self:review()
end

return CheckedServer
