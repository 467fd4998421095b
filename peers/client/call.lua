-- One message from the scripted client, and all that came of it.
local TrafficLog = require("harness.lua.trace.traffic_log")
local await_startup = require("harness.lua.trace.startup")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class Call: Outcome
---@field client Client
---@field sent table the message as it was meant
---@field bent? string how it departs from the usual
---@field id any
---@field has_counted_id? boolean that is a string made from the usual number, so no later request has it
---@field channel Channel
---@field outlet? Channel where its response is due, if that is not its own exchange
---@field resumed_after? string the event with which a standalone stream was taken up again
---@field retry_ms? number how long the server wants it to wait before resuming
---@field request? Message the message as it was written
---@field response? Message
---@field messages Message[] all that the server sent for it
---@field notifications Message[] those that belong to it
---@field headers table<string, string> of the HTTP response
---@field ended? string how its stream or process ended
---@field timeout_ms number
---@field may_be_ignored? boolean the script chose its timeout, and so reckons with silence
---@field timed_out? Event
---@field is_held? boolean a GET whose head the server was slow to send
---@field aborted? boolean
---@field is_background? boolean it is a circumstance of the scenario, and no part of it
---@field stand_in? StandIn that it went to, in place of a fixture
---@field goes_on? fun(): boolean told of each response, and says whether a further round follows
---@field is_between_rounds? boolean
local Call = {}
Call.__index = Call

---@param client Client
---@param sent table
---@param timeout_ms? number
---@return Call
function Call.new(client, sent, timeout_ms)
  client.sent_count = client.sent_count + 1
  return setmetatable({
    client = client,
    sent = sent,
    id = sent.method and sent.id,
    messages = {},
    notifications = {},
    headers = {},
    timeout_ms = timeout_ms or client.link:allowance(),
    may_be_ignored = timeout_ms ~= nil,
  }, Call)
end

---Called for each message that belongs to this call, by its channel or by what it refers to.
---@param message Message
function Call:receive(message)
  if message.from == "client" then
    self.request, self.client.calls[message] = message.batch and self.request or message, self
    return
  elseif message == self.messages[#self.messages] then
    return
  end
  table.insert(self.messages, message)
  if message.kind == "notification" then
    table.insert(self.notifications, message)
  elseif
    (message.kind == "result" or message.kind == "error")
    and message.request == self.request
    and not self.timed_out
  then
    self.response, self.result, self.error = message, message.result, message.error
    self.ok = message.kind == "result"
    self.is_between_rounds = self.goes_on and self.goes_on()
  end
end

---Forgets how a round ended, and stands for the next.
---@param sent table
function Call:renew(sent)
  self.sent, self.id, self.headers, self.is_between_rounds = sent, sent.id, {}, nil
  self.request, self.response, self.result, self.ok, self.status, self.ended = nil, nil, nil, nil, nil, nil
  self.error = nil
end

---@return boolean
function Call:is_over()
  if self.is_between_rounds then
    return (self.timed_out or self.aborted) and true or false
  end
  local is_one_way = self.request and self.request.kind ~= "request" and self.request.kind ~= "invalid"
  local needs_no_answer = is_one_way and (self.channel.transport == "stdio" or self.status == 202)
  return (self.response or self.ended or self.timed_out or self.aborted or needs_no_answer) and true or false
end

---@generic T
---@param ready fun(): T?
---@return T?
function Call:wait_for(ready)
  local client, link = self.client, self.client.link
  local recorder = client.recorder
  local function has_arrived()
    return ready() or self:is_over()
  end
  client.awaited = self
  local arrived
  if link.has_answered then
    arrived = client:wait(has_arrived, self.timeout_ms)
  else
    ---@cast link StdioLink
    arrived = await_startup(recorder, has_arrived, self.timeout_ms)
    if not arrived and not self.may_be_ignored then
      link:demand_started(self)
    end
  end
  client.awaited = nil
  if not arrived then
    self.timed_out = recorder:record({
      event = "timeout",
      channel = (self.outlet or self.channel).id,
      request = self.request and self.request.seq,
      waited_ms = self.timeout_ms,
    })
  end
  if self.id ~= nil and not self.response and (self.timed_out or self.ended) then
    client.unanswered = self
  end
  if self.bent and (self.error ~= nil or (self.status or 0) >= 400) then
    client.refused = self
  end
  if self.status == 404 and client.on_not_found then
    client.on_not_found(self)
  end
  return ready()
end

---Waits for the response, or for it to become clear that none will come.
---@return Call self
function Call:wait()
  self:wait_for(function() end)
  return self
end

---@param method? string any, if not given
---@return Message? notification nil if the call ended or the time ran out first
function Call:await(method)
  return self:wait_for(function()
    for _, notification in ipairs(self.notifications) do
      if (method or notification.method) == notification.method then
        return notification
      end
    end
  end)
end

---@param position integer
---@return Message? notification nil if the call ended or the time ran out first
function Call:notification(position)
  return self:wait_for(function()
    return self.notifications[position]
  end)
end

---@param method? string by default any
---@return Message? request the first that a legacy server made on its stream; nil if it ended first
function Call:question(method)
  return self:wait_for(function()
    return values.filter(self.messages, function(message)
      return message.kind == "request" and message.method == (method or message.method)
    end)[1]
  end)
end

---@return boolean
function Call:is_streaming()
  local has_begun = self.status == 200 and self.channel.server.media_type == "text/event-stream"
  return (has_begun or self.is_held == true and not self.status) and not self:is_over()
end

---@return Message? acknowledgment if the subscription opened with one
function Call:acknowledgment()
  local first = self.notifications[1]
  return first and first.method == protocol.ACKNOWLEDGED and first or nil
end

---Cancels the request in the way of its transport.
function Call:abort()
  if not self:is_over() then
    self.aborted = true
    if not self.is_between_rounds then
      self.client.link:abort(self)
    end
  end
end

---Closes its HTTP connection, and says nothing more.
function Call:disconnect()
  local link = self.client.link --[[@as HttpLink]]
  self.aborted = self.aborted or not self:is_over()
  link:disconnect(self)
end

---@return string? location
function Call:redirection()
  return (self.status or 0) // 100 == 3 and self.headers.location or nil
end

---@return string
function Call:describe()
  local status = self.status and ("HTTP %d with "):format(self.status) or ""
  if self:redirection() then
    return ("%sa redirect to %s, which was not followed"):format(status, values.show(self:redirection()))
  elseif self.response and self.ok then
    return status .. "a result"
  elseif self.response then
    return ("%serror %s %s"):format(
      status,
      values.show(values.get(self.error, "code")),
      values.show(values.get(self.error, "message"))
    )
  elseif self.timed_out then
    return ("%sno response within %g s"):format(status, self.timeout_ms / 1000)
  elseif self.ended then
    return status .. self.client.link:describe_end(self)
  end
  return status .. (self.notifications[1] and self.notifications[1]:summary() or "no response so far")
end

---@return Evidence[]
function Call:evidence()
  local evidence = {}
  local function add(item)
    evidence[#evidence + 1] = item and item:evidence()[1] or nil
  end
  add(self.request)
  if self.request and self.bent and self.request.kind ~= "invalid" then
    evidence[1].text = evidence[1].text .. " with " .. self.bent
  end
  add(self.notifications[1])
  add(self.response or (self.timed_out and TrafficLog.cite(self.timed_out)))
  -- On HTTP+SSE it may be the stream that ended, while the POST is still open.
  if self.ended and not self.response and self.channel.server.end_seq then
    evidence[#evidence + 1] =
      { seq = self.channel.server.end_seq, text = "<- " .. self:describe(), from = "server" }
  end
  return evidence
end

return Call
