-- Stands for a driver's connection when there is no driver. A request that the scenario asks for is the
-- next one of that kind that the program makes. If it makes no more, it is started again.
local HostRun = require("harness.lua.commands.client.host.run")
local Step = require("harness.lua.commands.client.host.step")
local TrafficLog = require("harness.lua.trace.traffic_log")
local coroutines = require("harness.lua.core.coroutines")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local offers = require("harness.lua.commands.client.host.offers")
local values = require("harness.lua.core.values")

---@class HostConnection: HostStep
---@field server Server
---@field options ConnectOptions
---@field run HostRun the latest
---@field latest? HostStep
---@field asked table<string, true> the requests that the scenario has had
---@field replies table<table, true> the server's scripted replies, as of the latest step
local Connection = {}

---@param key string
---@return any
function Connection:__index(key)
  return Connection[key] or Step.__index(self, key)
end

---@param self HostConnection
local function await_connection(self)
  local run = self.run
  local is_ready = run.heard > 0 and run:follow(function()
    return run.work[1]
  end)
  local exit, usual = run.process.exit, run.conduct.status
  if run.work[1] then
    self:conclude("succeeded", "the program connected")
  elseif run.heard > 0 and not run.conduct.last and (exit and exit.status) == usual then
    self:conclude("unknown", "the program made no request, as usual")
  elseif exit and exit.status ~= (usual or 0) then
    self:conclude(
      exit.signal and "crashed" or "failed",
      ("the program %s before it made a request"):format(TrafficLog.exit(exit))
    )
  elseif usual and not is_ready and not exit then
    self:conclude("hung", "the program neither made a request nor exited in time")
  else
    self:conclude("unknown", "the program made no request")
    self.ok = false
  end
end

---@param t HostContext
---@param server Server
---@param options ConnectOptions
---@return HostConnection
function Connection.open(t, server, options)
  local self = setmetatable(Step.new(t, { method = "connect", params = {} }), Connection) --[[@as HostConnection]]
  self.server, self.options, self.asked, self.replies = server, options, {}, {}
  local program = t:program_for(options) or t:skip("needs a driver, to set the client up for this")
  ---@cast program -nil
  local offered = values.filter(program.conduct.methods, function(method)
    return values.get(server.capabilities, method:match("^%l+"))
  end)
  if server.capabilities and program.conduct.methods[1] and not offered[1] then
    -- Its user, and not the client, would be the one to ask for what is not there.
    t:skip("needs a program that sends tools/list")
  end
  self.run = HostRun.start(t, server, program, { policy = options.watch and "show" or nil })
  if t.by_hand then
    -- A person is asked to connect only once there is something to wait for.
    self:conclude("unknown", "the host was asked to connect")
  else
    await_connection(self)
  end
  return self
end

---A request that is made again, with nothing changed at the server, asks what the client remembers. A new
---process would pass that without having been tried.
---@param self HostConnection
---@param wish Wish
---@return boolean
local function is_new_experiment(self, wish)
  local key, has_changed = json.encode(wish), false
  for _, reply in ipairs(self.server.overrides) do
    has_changed = has_changed or not self.replies[reply] and self.latest ~= nil
    self.replies[reply] = true
  end
  local is_new = not self.asked[key] and offers.KINDS[wish.method] ~= nil
  self.asked[key] = true
  return is_new or has_changed
end

---@param run HostRun
---@param wish Wish
---@return ServerCall?
local function take(run, wish)
  local is_particular = offers.is_particular(wish)
  if not values.has(run.conduct.methods, wish.method) or run.policy ~= "hold" then
    return nil
  end
  run.t:prompt(run, wish)
  return run:take(function(call)
    local has_arguments = run.wish == wish and not wish.is_exact
      or values.covers(call.params.arguments or {}, wish.params.arguments or {})
    return call.method == wish.method
      and call.params.cursor == nil
      and (not offers.KINDS[call.method] or offers.meant_by(run, call) == offers.name_in(wish))
      and (has_arguments or not is_particular)
  end)
end

---@param self HostConnection
---@param step HostStep
---@param is_optional boolean
---@param manner string in which the program would have to send it
local function leave_out(self, step, is_optional, manner)
  local t, method = self.t, step.sent.message.method
  t.lack = ("needs a program that sends %s%s"):format(method, manner)
  -- Scenarios list in passing, and go on if that is left out.
  if not is_optional and not listings.BY_METHOD[method] then
    t:skip(t.lack)
  end
  step:conclude("unknown", "the program sent no " .. method)
end

---@param self HostConnection
---@param step HostStep
---@param is_optional boolean
local function play(self, step, is_optional)
  local t, wish = self.t, step.sent.message
  local may_restart = is_new_experiment(self, wish)
  local call = take(self.run, wish)
  local exit, before = self.run.process.exit, self.run.step
  if not call and exit and exit.status ~= (self.run.conduct.status or 0) and before and before.ok then
    -- What the scenario had in store struck a request that it did not ask for. A new process would be spared it.
    t:skip(("the program %s before it sent %s"):format(TrafficLog.exit(exit), wish.method))
  end
  -- A person who has reconnected without making such a request wants to go on.
  local is_declined = t.by_hand and (is_optional or self.run.wish or not self.run:has_sent(wish.method))
  if not call and may_restart and not is_declined and not self.options.watch then
    self:close()
    t:note("the program is started again, for " .. wish.method)
    self.run = HostRun.start(t, self.server, assert(t:program_for(self.options, wish)), { wish = wish })
    call = take(self.run, wish)
  end
  if call then
    return step:watch(self.run, call)
  end
  local manner = may_restart and offers.is_particular(wish) and " for whatever is listed" or " more than once"
  leave_out(self, step, is_optional, t.by_hand and "" or manner)
end

---@param self HostConnection
---@param method string
---@param params? table
---@param options? RequestOptions
---@param is_optional boolean
---@return HostStep
local function ask_for(self, method, params, options, is_optional)
  if not self.ok then
    return self
  end
  -- The built-in scenarios look at the arguments that came. A user's may count on its own.
  local is_exact = self.t.job.run.file and next(values.object(values.get(params, "arguments"))) ~= nil or nil
  local step, previous =
    Step.new(self.t, { method = method, params = params or {}, is_exact = is_exact }), self.latest
  local given =
    values.merge(options, { cursor = values.get(params, "cursor"), _meta = values.get(params, "_meta") })
  -- Whether a call becomes a task is the client's choice anyway.
  given.task = nil
  local setting = values.filter(values.keys(given), function(name)
    return given[name]
  end)[1]
  if setting and not is_optional then
    self.t:skip(("needs a driver, to make a request with %s"):format(setting))
  elseif setting then
    step:conclude("unknown", "the request was left out")
    return step
  end
  if not self.t:program_for(self.options, step.sent.message) then
    leave_out(self, step, is_optional, "")
    return step
  end
  coroutines.spawn(function()
    if previous then
      previous:wait()
    end
    play(self, step, is_optional)
  end)
  self.latest = step
  return step
end

---@param method string
---@param params? table
---@param options? RequestOptions
---@return HostStep
function Connection:send(method, params, options)
  return ask_for(self, method, params, options, false)
end

---@param method string
---@param params? table
---@param options? RequestOptions
---@return HostStep
function Connection:request(method, params, options)
  return ask_for(self, method, params, options, false):wait()
end

---@param method string
---@param params? table
---@param options? RequestOptions
---@return HostStep
function Connection:try(method, params, options)
  return ask_for(self, method, params, options, true):wait()
end

---@return boolean whether a listing that fails shows in what the program does, and a call that fails does not
function Connection:shows_only_listings()
  local signs = self.run.conduct.on_error
  return next(signs["tools/list"] or {}) ~= nil and next(signs["tools/call"] or {}) == nil
end

function Connection:listen()
  self.t:unknown("what came of a subscription")
end

function Connection:follow()
  self.t:unknown("how to give the client a command")
end

---Lets the program end in its own way, and sends no signal to it or to a server that it has started.
---@return HostStep closing
function Connection:shut_down()
  local closing = Step.new(self.t, { method = "close", params = {} })
  if self.run.conduct.status then
    self.run:finish()
    -- It may have waited all that time for its server.
    coroutines.wait(function()
      return self.run.process.exit
    end, self.t.timeout_ms)
  end
  if not self.run.process.exit then
    self.t:skip("needs a program that exits by itself")
  end
  closing:conclude("succeeded", "the program exited")
  return closing
end

---Lets a program that exits by itself do so, and stops any other.
---@return HostStep closing which is unreported if the program had to be stopped
function Connection:close()
  local run, closing = self.run, Step.new(self.t, { method = "close", params = {} })
  local latest = run.step or self
  if latest.report and not latest.timed_out and (run.conduct.status or run.held[1]) then
    latest:settle()
    run:finish()
  end
  run:stop()
  closing:conclude(
    run.conduct.status and run.process.exit and "succeeded" or "unknown",
    "the program was stopped"
  )
  return closing
end

return Connection
