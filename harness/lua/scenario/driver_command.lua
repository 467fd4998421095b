-- One command to the driver, and its outcome as the application saw it. The command that connected
-- stands for the connection, and is where requests are made.
local TrafficLog = require("harness.lua.trace.traffic_log")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local hangs = require("harness.lua.scenario.hangs")
local values = require("harness.lua.core.values")

-- No client can answer these by itself, or from a cache.
local UNCACHED = { ["tools/call"] = true, ["prompts/get"] = true }

---@class RequestOptions
---@field manual? boolean hand an input_required result back to the caller
---@field progress? boolean
---@field timeout_ms? number the SDK's own timeout

---@class Command: Outcome
---@field driver Driver
---@field id integer
---@field client string
---@field sent Event
---@field report? Event the driver's answer
---@field events Event[] what the driver reported about it since
---@field timed_out? boolean
---@field is_optional? boolean
---@field began_at? number of a shutdown, if that is known
---@field server? Server the one that its client is connected to
local Command = {}
Command.__index = Command

---@param driver Driver
---@param sent Event
---@return Command
function Command.new(driver, sent)
  local said = sent.message
  return setmetatable(
    { driver = driver, sent = sent, id = said.id, client = said.client, events = {} },
    Command
  )
end

---@param report Event
function Command:conclude(report)
  local said = report.message
  if said.result == nil and said.error == nil and said.unsupported == nil then
    local why = said.broken and "could not carry out" or "gave no result, error or unsupported for"
    errors.raise({
      message = ("the driver %s %s: %s"):format(why, self.sent.message.command, values.show(said)),
    })
  end
  self.report = report
  if not self.timed_out then
    self.result, self.error = said.result, said.error
    self.ok = said.result ~= nil and said.error == nil
  end
end

---@param timeout_ms? number
---@return Command self
function Command:wait(timeout_ms)
  local t, sent = self.driver.t, self.sent.message
  local function reported()
    return self.report
  end
  if sent.command == "close" then
    -- What the scenario has found stands, even if the client cannot be closed.
    timeout_ms = hangs.shortened(t.job, sent, t.timeout_ms)
  else
    hangs.watch(t.job, sent, reported, t.timeout_ms)
  end
  local report = self.timed_out or t:wait(reported, timeout_ms)
  hangs.note(t.job, sent, report ~= nil and not self.timed_out)
  if not report then
    self.timed_out = true
    self.driver:demand_alive()
  elseif not self.timed_out and values.get(self.report.message, "unsupported") and not self.is_optional then
    t:not_applicable("the driver does not support this: " .. values.show(self.report.message.unsupported))
  elseif self.ok and self.server and UNCACHED[sent.method] then
    t:arrived(self.server:received(sent.method)[1])
  end
  return self
end

---@return string
function Command:describe()
  if self.error ~= nil then
    return "the error " .. values.show(values.get(self.error, "message") or self.error)
  end
  return self.ok and "success" or "no outcome in time"
end

---@return Evidence[]
function Command:evidence()
  local evidence = TrafficLog.cite(self.sent).evidence()
  evidence[2] = self.report and TrafficLog.cite(self.report).evidence()[1]
  return evidence
end

---@param kind string
---@return table? said the first event of that kind that the driver has reported about this command, or connection
function Command:first_event(kind)
  for _, event in ipairs(self.events) do
    if event.message.event == kind then
      return event.message
    end
  end
end

---Waits for `first_event`.
---@param kind string
---@return table? said nil if the time ran out
function Command:await(kind)
  local said = self.driver.t:wait(function()
    return self:first_event(kind)
  end)
  if not said then
    self.driver:demand_alive()
  end
  return said
end

---A connection that failed gives that failure again, so that a scenario need not care whether an
---SDK connects at once or on first use.
---@param fields table
---@return Command
function Command:follow(fields)
  local command = self.ok and self.driver:send(values.merge(fields, { client = self.client })) or self
  command.server = self.server
  return command
end

---Makes a request without waiting for its outcome.
---@param method string
---@param params? table
---@param options? RequestOptions
---@return Command
function Command:send(method, params, options)
  return self:follow(values.merge(options, { command = "request", method = method, params = params or {} }))
end

---@param method string
---@param params? table
---@param options? RequestOptions
---@return Command
function Command:request(method, params, options)
  return self:send(method, params, options):wait()
end

---As `request`, but a driver that does not support it does not end the scenario.
---@param method string
---@param params? table
---@param options? RequestOptions
---@return Command
function Command:try(method, params, options)
  local command = self:send(method, params, options)
  command.is_optional = true
  return command:wait()
end

---Succeeds once the subscription is acknowledged.
---@param filter table
---@return Command
function Command:listen(filter)
  return self:follow({ command = "listen", filter = filter }):wait()
end

---Waits for this subscription to end.
---@return string? how "graceful", "lost" or "local"; nil if the application is not told in time
function Command:ending()
  return values.get(self:await("subscription-end"), "how")
end

---Cancels this request or subscription.
---@return Command
function Command:cancel()
  return self.driver:send({ command = "cancel", client = self.client, target = self.id }):wait()
end

---@return Command
function Command:close()
  local closing = self.driver:send({ command = "close", client = self.client })
  closing.is_optional = true
  closing:wait()
  self.driver.connections[self.client] = nil
  return closing
end

---As `close`, for a scenario that is about how the client does that.
---@return Command
function Command:shut_down()
  local began_at = event_loop.now()
  local closing = self:close()
  closing.began_at = began_at
  return closing
end

return Command
