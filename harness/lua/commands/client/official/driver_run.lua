-- One launch of an official driver, in the place of a connection. The driver would rush through its
-- steps, so each is held back at the server until the scenario asks for it.
local Inference = require("harness.lua.commands.client.official.inference")
local ServerCall = require("peers.server.call")
local await_startup = require("harness.lua.trace.startup")
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local json = require("native.json")
local plan = require("harness.lua.commands.client.official.plan")

---@class DriverRun
---@field t OfficialContext
---@field server Server
---@field plan Plan
---@field launched Launched
---@field reached integer the latest step that has come
---@field allowed number and the latest that may be answered
---@field asked table<integer, true> the steps that the scenario asked for
---@field arrivals table<integer, Message> the latest message of each step
---@field calls Message[] every tool call
---@field has_hung? boolean
---@field is_over? boolean
local DriverRun = {}
DriverRun.__index = DriverRun

local FILLER = builders.tool(builders.always(builders.tool_result("done")))

---Gives the server the tools that the driver is going to look for.
function DriverRun:add_tools()
  local tools, behaviour = self.server.tools, self.plan.behaviour
  for _, name in ipairs(behaviour.tools or {}) do
    tools[name] = tools[name] or FILLER
  end
  for _, step in ipairs(self.plan.steps) do
    if step.is_marker then
      tools[step.name] = FILLER
    elseif step.stands_for then
      tools[step.sample.name] = tools[step.stands_for]
    end
  end
  if self.plan.credentials and self.plan.observed.is_legacy and self.server.era == "modern" then
    self.server.era = "dual"
  end
end

---A request like the current one is its retry or its next page. One like an earlier step is the SDK's own.
---@param message? Message
---@return integer? place
function DriverRun:place_of(message)
  local steps = self.plan.steps
  for place = math.max(self.reached, 1), message and message.kind == "request" and #steps or 0 do
    ---@cast message Message
    local step = steps[place]
    if step.method == message.method and (step.name or message.params.name) == message.params.name then
      return place
    end
  end
end

---@param responder Exchange|Pipe
---@param message? Message
---@param receive fun(server: Server, responder: Exchange|Pipe, message?: Message)
function DriverRun:hold(responder, message, receive)
  local place, server = not self.is_over and self:place_of(message), self.server
  if not (place and message) then
    receive(server, responder, message)
    return
  end
  self.reached, self.arrivals[place] = place, message
  self.calls[#self.calls + 1] = message.method == "tools/call" and message or nil
  coroutines.spawn(function()
    coroutines.wait(function()
      return self.allowed >= place
    end)
    if self.asked[place] then
      receive(server, responder, message)
    else
      -- The scenario did not ask for this, so it neither sees nor bends it.
      ServerCall.new(server, responder, message):default()
    end
  end)
end

---@param t OfficialContext
---@param server Server
---@param chosen Plan
---@param launcher Launcher
---@return DriverRun
function DriverRun.begin(t, server, chosen, launcher)
  local fields =
    { t = t, server = server, plan = chosen, reached = 0, allowed = 0, asked = {}, arrivals = {}, calls = {} }
  local self, receive = setmetatable(fields, DriverRun), server.receive
  self:add_tools()
  function server.receive(_, responder, message)
    self:hold(responder, message, receive)
  end
  t:note(("the driver is started for %s at %s"):format(chosen.behaviour.name, chosen.revision))
  self.launched = launcher(t.recorder, server, chosen)
  return self
end

---@param method string
---@param params table
---@return integer? place of the step that is now let through
function DriverRun:ask(method, params)
  local place = not self.is_over and plan.find(self.plan.steps, self.allowed, method, params) or nil
  if place then
    self.asked[place], self.allowed = true, place
  end
  return place
end

---Waits until the driver has gone past a step, or has exited.
---@param place integer 0 for connecting
---@return boolean in_time
function DriverRun:await(place)
  local job = self.t.job
  local function is_past()
    return self.reached > place or self.launched.exit
  end
  if place == 0 then
    return await_startup(self.t.recorder, is_past, job.startup_ms + job.timeout_ms) ~= nil
  end
  return self.t:wait(is_past) ~= nil
end

---Lets the driver finish, and reads off its calls what it got from the listing.
---@param echo Echo
---@return table result
function DriverRun:echoed_listing(echo)
  self:close()
  local tools = json.array()
  for _, call in ipairs(self.calls) do
    tools[#tools + 1] = echo.tool(call.params)
  end
  return { tools = tools }
end

---@return Inference connection
function DriverRun:connection()
  return Inference.new(self, 0):wait()
end

---Lets the driver finish, so that whatever it does on its way out is seen.
function DriverRun:close()
  if not self.is_over then
    self.allowed = math.huge
    coroutines.wait(function()
      return self.launched.exit
    end, self.has_hung and 0 or self.t.timeout_ms)
    self.launched.stop()
    self.is_over = true
  end
end

return DriverRun
