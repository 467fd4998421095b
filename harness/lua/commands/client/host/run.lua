-- One run of a program that has no driver. The program makes its requests in an order of its own, so
-- each is held back until the scenario either takes it for a step or lets it go by. One that goes by is
-- answered plainly, and only the rules see it.
local await_startup = require("harness.lua.trace.startup")
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local listings = require("harness.lua.mcp.listings")
local offers = require("harness.lua.commands.client.host.offers")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- How long a program that never exits is watched when nothing more is expected of it.
local QUIET_MS = 250
-- A program that keeps talking is waited for this many times as long as a silent one.
local MOST_PATIENCES = 3
-- One that never exits has nothing new to show once it has been given the same thing this many times.
local MOST_ALIKE = 3
local FOREVER_MS = 1e12

---A request that a scenario wants the client to make.
---@class Wish
---@field method string
---@field params table
---@field is_exact? boolean only these arguments will do

---@class HostRun
---@field t HostContext
---@field server Server
---@field conduct Conduct
---@field wish? Wish what it was started again for
---@field process Process
---@field work ServerCall[] the requests that the program has made for its user
---@field held ServerCall[]
---@field heard integer counts what it has sent
---@field silent_after? integer that count when it was last waited for in vain
---@field heard_at number
---@field taken? ServerCall the latest request of the step that is under way
---@field step? HostStep
---@field went_on? ServerCall the first other one after that had been answered
---@field policy "hold"|"show"|"pass" what becomes of further requests
---@field is_catching_up? boolean the scenario has seen the like of this from an earlier run
---@field is_finished? boolean it has been left to do all that it would
---@field is_stopped? boolean
local HostRun = {}
HostRun.__index = HostRun

---@param call ServerCall
---@return boolean whether an application asks for it, and not a client by itself
function HostRun.is_work(call)
  local method = call.method or ""
  return call.message ~= nil
    and (method == "completion/complete" or (listings.BY_METHOD[method] or protocol.NAMED_BY[method]) ~= nil)
end

---@param call ServerCall
---@return boolean whether it has an answer that leaves the client nothing to follow up
function HostRun.is_settled(call)
  local result = values.get(call.message, "response", "result")
  return values.is_object(result)
    and (result.resultType or "complete") == "complete"
    and type(result.nextCursor) ~= "string"
    and result.task == nil
end

---@param call ServerCall
---@return string key that it shares with requests for the same thing
function HostRun.key_of(call)
  return call.method .. " " .. values.show(offers.name_in(call.message --[[@as Wish]]) or call.params.cursor)
end

---Gives the scenario a call, under the name that it knows.
---@param call ServerCall
function HostRun:show(call)
  offers.rename(self, call)
  getmetatable(self.server).dispatch(self.server, { call })
end

---@param call ServerCall
function HostRun:let_by(call)
  call.is_unasked = true
  offers.rename(self, call)
  coroutines.spawn(function()
    self.server:reply_for(call)(call)
  end)
end

---@param self HostRun
---@param call ServerCall
---@return boolean whether it is a retry or the next page of the step's request
local function continues(self, call)
  local taken = self.taken
  if not taken or taken.method ~= call.method then
    return false
  elseif call.params.cursor ~= nil then
    return true
  end
  local is_marked = call.params.requestState ~= nil or call.params.inputResponses ~= nil
  return not HostRun.is_settled(taken)
    and offers.name_in(call) == offers.name_in(taken.message --[[@as Wish]])
    and (is_marked or not self.conduct.repeats or not values.get(taken.message, "response", "result"))
end

---@param self HostRun
---@param call ServerCall
---@return boolean whether the client fetches a listing again, as it may by itself
local function is_refresh(self, call)
  -- That error tells the client to, whatever its application's habits are.
  local is_told = values.get(self.taken, "message", "response", "error", "code") == protocol.HEADER_MISMATCH
  for _, earlier in ipairs(listings.BY_METHOD[call.method] and self.work or {}) do
    if earlier.method == call.method and HostRun.is_settled(earlier) then
      return (is_told or not self.conduct.repeats)
        and (not earlier.is_unasked or self.taken ~= nil and not HostRun.is_settled(self.taken))
    end
  end
  return false
end

---@param call ServerCall
function HostRun:receive(call)
  if call.method ~= "ping" then
    self.heard, self.heard_at = self.heard + 1, event_loop.now()
  end
  local is_work = HostRun.is_work(call)
  offers.adapt(self, call)
  -- A client may find the era out with any request.
  local is_probe = is_work and self.server.era == (call.modern and "legacy" or "modern")
  if is_probe and not protocol.is_modern(self.t.revision) then
    return self:let_by(call)
  elseif not is_work or is_probe then
    return (self.is_catching_up and HostRun.let_by or HostRun.show)(self, call)
  end
  local taken, is_refreshing = self.taken, is_refresh(self, call)
  table.insert(self.work, call)
  if continues(self, call) then
    self.taken = call
    return self:show(call)
  elseif self.policy == "show" or is_refreshing then
    return self:show(call)
  end
  self.went_on = self.went_on or taken and not taken:is_open() and call or nil
  -- What comes while the step's request is unsettled may be beside it, and must not be kept waiting.
  if self.policy == "pass" or taken and not HostRun.is_settled(taken) then
    return self:let_by(call)
  end
  table.insert(self.held, call)
end

---@param t HostContext
---@param server Server
---@param program Program
---@param more? { wish?: Wish, policy?: "show" }
---@return HostRun
function HostRun.start(t, server, program, more)
  local fields = {
    t = t,
    server = server,
    conduct = program.conduct,
    work = {},
    held = {},
    heard = 0,
    heard_at = 0,
    policy = "hold",
  }
  local self = setmetatable(values.merge(fields, more), HostRun)
  self.is_catching_up = self.wish ~= nil
  ---@diagnostic disable-next-line: duplicate-set-field
  server.dispatch = function(_, calls)
    for _, call in ipairs(calls) do
      self:receive(call)
    end
  end
  -- A new process knows nothing of the session that an earlier one left open.
  server.id = t.recorder:new_id()
  self.process = program.start(server)
  await_startup(t.recorder, function()
    return self.heard > 0 or self.process.exit or t.by_hand
  end, t.job.startup_ms)
  return self
end

---@param method? string
---@param earlier? ServerCall only what came after this counts
---@return boolean
function HostRun:has_sent(method, earlier)
  return values.filter(self.work, function(call)
    return call.method == method and (not earlier or call.message.seq > earlier.message.seq)
  end)[1] ~= nil
end

---@return fun(): boolean test of whether, from now on, a program that never exits does its work over and over
function HostRun:watch_for_polling()
  local before = #self.work
  return function()
    local times = {}
    for i = before + 1, (self.conduct.status or self.t.by_hand) and 0 or #self.work do
      local key = HostRun.key_of(self.work[i])
      times[key] = (times[key] or 0) + (HostRun.is_settled(self.work[i]) and 1 or 0)
      if times[key] == MOST_ALIKE then
        return true
      end
    end
    return false
  end
end

---Waits for as long as the program runs and has not been silent for too long.
---@param ready fun(): any
---@param patience fun(): number milliseconds
---@return boolean whether it was ready, or has exited
function HostRun:await(ready, patience)
  local began, page = event_loop.now(), nil
  local function is_over()
    return ready() or self.process.exit or self.is_stopped
  end
  while not is_over() and (self.silent_after ~= self.heard or self.t.by_hand) do
    local heard, allowed_ms = self.heard, patience()
    -- One that is still turning pages is not hanging, however slow the machine.
    if self.taken ~= page and values.get(self.taken, "params", "cursor") then
      began, page = event_loop.now(), self.taken
    end
    local has_changed = coroutines.wait(function()
      return is_over() or self.heard ~= heard or patience() ~= allowed_ms
    end, allowed_ms)
    if
      not has_changed
      or event_loop.now() - began > MOST_PATIENCES * math.max(allowed_ms, self.t.timeout_ms / 2)
    then
      self.silent_after = not has_changed and not (self.taken and self.taken:is_open()) and heard or nil
      break
    end
  end
  return is_over() and true or false
end

---@return boolean whether the program did more after such a request as its latest, when all went well
function HostRun:is_more_due()
  local latest, spares = self.work[#self.work], offers.KINDS["tools/call"].spares
  if not latest or latest.method ~= self.conduct.last then
    -- What it did next may need a capability that this server lacks.
    return self.conduct.last ~= nil and not self.server.capabilities
  end
  local used_spares = values.filter(self.work, function(call)
    return values.has(spares, call.message.params.name)
  end)
  return latest.method == "tools/call" and self.conduct.calls_each == true and #used_spares < #spares
end

---@return number milliseconds for which the program may now be silent
function HostRun:patience()
  local taken, timeout_ms = self.taken, self.t.timeout_ms
  local may_follow_up = taken and not HostRun.is_settled(taken) and not self.went_on
  if self.conduct.status or taken and taken:is_open() then
    return timeout_ms
  elseif may_follow_up or not self.work[1] then
    return timeout_ms / 2
  end
  return self:is_more_due() and timeout_ms or coroutines.scaled(QUIET_MS)
end

---@param ready fun(): any
---@return boolean whether it was ready, or the program has exited
function HostRun:follow(ready)
  local is_polling = self:watch_for_polling()
  return self:await(function()
    return ready() or is_polling()
  end, function()
    return self:patience()
  end)
end

---Lets requests go by until one comes that fits, and gives that to the scenario.
---@param fits fun(call: ServerCall): any
---@return ServerCall?
function HostRun:take(fits)
  self.taken, self.went_on = nil, nil
  local function next_held()
    return self.held[1]
  end
  local function patience()
    return self.t.by_hand and FOREVER_MS or self:patience()
  end
  local is_polling = self:watch_for_polling()
  while not is_polling() and self:await(next_held, patience) and self.held[1] and not self.is_stopped do
    local call = table.remove(self.held, 1)
    if fits(call) then
      self.taken, self.is_catching_up = call, nil
      for _, beside in ipairs(self.held) do
        self:let_by(beside)
      end
      self.held = {}
      self:show(call)
      return call
    end
    self:let_by(call)
  end
end

---Lets the program do all that it has left to do.
function HostRun:finish()
  self.policy = "pass"
  for _, call in ipairs(self.held) do
    self:let_by(call)
  end
  self.held = {}
  self:follow(function() end)
  self.is_finished = true
end

function HostRun:stop()
  if not self.is_stopped then
    self.is_stopped, self.policy = true, "pass"
    self.process.stop()
  end
end

return HostRun
