-- One step of a tour: what it can ask of the client, and what is recorded of it.
local Check = require("harness.lua.rules.check")
local blame = require("harness.lua.commands.matrix.blame")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

local MOST_LINES = 40
---What a side breaks if it makes a step fail, and no other rule says why.
local REQUIREMENT = { client = "matrix:client:completes-step", server = "matrix:server:serves-step" }

---@class TourStepDeclaration
---@field name string
---@field run fun(step: TourStep): TourStepEnding? nothing if it worked

---@class TourStepEnding
---@field verdict "pass"|"fail"|"not-applicable"|"not-exercised"
---@field reason? string
---@field side? Role the one that did not do its part, if the step can tell
---@field id? string the requirement that this breaks, if there is one for just that

---@class TourStep
---@field tour Tour
---@field t Context
---@field name string
---@field is_modern boolean
---@field first_message integer its place among the tour's
---@field first_break integer likewise
---@field commands Command[]
local Step = {}
Step.__index = Step

---@param feature string
---@return boolean
function Step:server_has(feature)
  return values.has(self.tour.offered, feature)
end

---@param fixture string
---@return boolean
function Step:has_fixture(fixture)
  return values.has(self.tour.fixtures, fixture)
end

---@param from Role
---@param kind string
---@param method? string
---@return Message[] messages of this step so far; a response goes by its request's method
function Step:seen(from, kind, method)
  local all = self.tour.messages
  return values.filter(table.move(all, self.first_message, #all, 1, {}), function(message)
    return message.from == from
      and message.kind == kind
      and (not method or (message.request or message).method == method)
  end)
end

---@param command Command
---@return Command command which is part of the step's exchange, and which the driver need not support
function Step:note(command)
  command.is_optional, command.server = true, nil
  table.insert(self.commands, command)
  return command
end

---A stdio server that has yet to answer anything may still be starting.
---@return number ms
function Step:allowance()
  local has_answered = values.filter(self.tour.messages, function(message)
    return message.from == "server" and not (message.request and message.request.method == "server/discover")
  end)[1]
  return self.t.timeout_ms + (has_answered and 0 or 2 * self.t.job.startup_ms)
end

---@param method string
---@param params? table
---@param options? table
---@return Command
function Step:send(method, params, options)
  return self:note(assert(self.tour.connection):send(method, params, options))
end

---@param method string
---@param params? table
---@param options? table
---@return Command
function Step:request(method, params, options)
  return self:send(method, params, options):wait(self:allowance())
end

---@param command Command a request or a subscription
---@return Command
function Step:cancel(command)
  return self
    :note(self.t.subject:send({ command = "cancel", client = command.client, target = command.id }))
    :wait()
end

---@param reason string what a side does not offer
---@return TourStepEnding
function Step.lacks(reason)
  return { verdict = "not-applicable", reason = reason }
end

---@param reason string
---@return TourStepEnding
function Step.skips(reason)
  return { verdict = "not-exercised", reason = reason }
end

---@param reason string why something that was asked for could not be judged, which keeps the run from passing
---@return TourStepEnding
function Step:misses(reason)
  self.tour.missed = self.tour.missed or reason
  return Step.skips(reason)
end

---@param reason string
---@param side? Role
---@return TourStepEnding
function Step.fails(reason, side)
  return { verdict = "fail", reason = reason, side = side }
end

---@param command Command
---@return TourStepEnding? ending nil if the application got a result that is no error
function Step:trouble_with(command)
  local sent, unsupported = command.sent.message, get(command.report, "message", "unsupported")
  local what = sent.method or sent.command
  if unsupported then
    return Step.lacks(("the client has no call for %s: %s"):format(what, values.show(unsupported)))
  elseif not command.ok then
    return Step.fails(("%s ended in %s"):format(what, command:describe()))
  elseif get(command.result, "isError") == true then
    return Step.fails(
      ("%s ended in the tool's error %s"):format(what, values.show(get(command.result, "content", 1, "text")))
    )
  end
end

---@param outcome Command a tool's call that has succeeded
---@return TourStepEnding? ending nil unless the application got another text than the server sent
function Step:lost_text(outcome)
  local results = self:seen("server", "result", "tools/call")
  local sent, got =
    get(results[#results], "body", "content", 1, "text"), get(outcome.result, "content", 1, "text")
  if sent ~= nil and not values.same(got, sent) then
    local words = "the server sent the text %s, and the application got %s"
    return Step.fails(words:format(values.show(sent), values.show(got)))
  end
end

---@return string? words if the server has gone, without being told to
function Step:server_loss()
  local channel = get(self.tour.messages, #self.tour.messages, "channel")
  if channel and channel.transport == "stdio" then
    local has_left = channel.server.end_seq and channel.server.end_seq < (channel.client.end_seq or math.huge)
    return has_left and "the server's process had exited" or nil
  end
  return channel and self.tour.capture.unscripted.tampered[channel] and "the server could not be reached"
    or nil
end

---@param role Role
---@param from integer a place among the tour's breaks
---@return string? id of the first rule that the side has broken since
function Step:broken_by(role, from)
  for i = from, #self.tour.breaks do
    if self.tour.breaks[i].role == role then
      return self.tour.breaks[i].id
    end
  end
end

---@return Evidence[]
function Step:exchange()
  local all, cited = self.tour.messages, values.merge(self.commands)
  table.move(
    all,
    self.first_message,
    math.min(#all, self.first_message + MOST_LINES // 2 - 1),
    #cited + 1,
    cited
  )
  table.move(all, math.max(self.first_message, #all - MOST_LINES // 2 + 1), #all, #cited + 1, cited)
  return json.array(Check.evidence_of(cited))
end

---@param role Role
---@param exchange Evidence[]
---@param observed? string
---@param id? string
function Step:record(role, exchange, observed, id)
  local evidence = observed and exchange or json.array({ { seq = exchange[1].seq, text = exchange[1].text } })
  self.t.recorder:record({
    event = "check",
    id = id or REQUIREMENT[role],
    role = role,
    revision = self.t.revision,
    ok = not observed,
    expected = observed and ("the step %q works"):format(self.name),
    observed = observed,
    evidence = evidence,
  })
end

---A server that is dying may still take a connection.
---@param self TourStep
---@return any whether the latest one ended before the head of a response
local function is_dropped(self)
  local channel = get(self.tour.messages, #self.tour.messages, "channel")
  return channel and channel.transport == "http" and channel.server.ended and not channel.server.status
end

---@param tour Tour
---@param declared TourStepDeclaration
---@param connecting? TourStepEnding how the first step ended
---@return table step as harness/results/cells.c reads it
function Step.play(tour, declared, connecting)
  if connecting and connecting.verdict ~= "pass" then
    return { name = declared.name, verdict = "not-exercised", reason = "the client did not connect" }
  end
  local self = setmetatable({ tour = tour, t = tour.t, name = declared.name, commands = {} }, Step)
  self.is_modern, self.first_message, self.first_break =
    protocol.is_modern(tour.t.revision), #tour.messages + 1, #tour.breaks + 1
  tour.t:note("the step " .. declared.name)
  local ending = declared.run(self) or { verdict = "pass" }
  local is_cut_off = not self:seen("client", "request")[1] or self:server_loss() or is_dropped(self)
  if ending.verdict == "fail" and tour.has_failed and is_cut_off then
    ending = Step.skips("the connection did not outlast an earlier failure: " .. ending.reason)
  end
  tour.has_failed = tour.has_failed or ending.verdict == "fail"
  local step =
    { name = declared.name, verdict = ending.verdict, reason = ending.reason, exchange = self:exchange() }
  if ending.verdict == "pass" then
    self:record("client", step.exchange)
    self:record("server", step.exchange)
  elseif ending.id then
    step.at_fault = ending.side
    self:record(assert(ending.side), step.exchange, ending.reason, ending.id)
  elseif ending.verdict == "fail" then
    local at_fault, why, is_unexplained = blame(self, ending)
    step.at_fault, step.reason = at_fault, why
    if at_fault and is_unexplained then
      self:record(at_fault, step.exchange, why)
    end
  end
  return step
end

return Step
