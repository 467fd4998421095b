-- The outcome of one step of an official driver, in the place of a driver's report. The step succeeded
-- if the driver went on, and failed if it exited with an error. What the application got stays unknown.
local TrafficLog = require("harness.lua.trace.traffic_log")
local values = require("harness.lua.core.values")

---@class Inference: Outcome
---@field driver_run DriverRun
---@field place integer
---@field words string
---@field is_settled? boolean
---@field timed_out? boolean
local Inference = {}

local REPORTED_ONLY = { result = true, error = true, events = true, report = true, id = true, client = true }

---@param key string
---@return any
function Inference:__index(key)
  if
    REPORTED_ONLY[key]
    and (key ~= "error" or self.is_unreported)
    and (key ~= "result" or self.ok ~= false)
  then
    self.driver_run.t:unknown("what the application got")
  end
  return Inference[key]
end

---@param driver_run DriverRun
---@param place integer
---@return Inference
function Inference.new(driver_run, place)
  local fields = { driver_run = driver_run, place = place, hides_result = true, words = "no outcome so far" }
  return setmetatable(fields, Inference)
end

---@param words string
function Inference:fail(words)
  self.ok, self.words = false, words
  self.error = setmetatable({ message = words }, {
    __index = function()
      self.driver_run.t:unknown("the error that the application got")
    end,
  })
end

---@return Inference self
function Inference:wait()
  local driver_run, place = self.driver_run, self.place
  if self.is_settled then
    return self
  end
  self.is_settled = true
  local in_time = driver_run:await(place)
  local exit = driver_run.reached <= place and driver_run.launched.exit
  local arrival, step = driver_run.arrivals[place], driver_run.plan.steps[place]
  if not in_time then
    self.ok, self.timed_out, self.words, driver_run.has_hung = false, true, "no outcome in time", true
  elseif exit and exit.signal then
    self.ok, self.words = false, "the driver " .. TrafficLog.exit(exit)
  elseif exit and (exit.status ~= 0 or not step) then
    self:fail(("the driver %s before its next step"):format(TrafficLog.exit(exit)))
  elseif step and not arrival then
    driver_run.t:unknown("why the driver left out " .. step.method)
  elseif step and driver_run.plan.observed.overlooks[step.method] then
    self.ok, self.is_unreported = values.get(arrival.response, "result") ~= nil, true
    self.words = "the driver went on, as it does after an error too"
  else
    local echo = step and driver_run.plan.behaviour.echo
    self.ok, self.words, self.result =
      true, "the driver went on", echo and driver_run:echoed_listing(echo) or nil
  end
  driver_run.t:note(("after %s, %s"):format(step and step.method or "connecting", self.words))
  return self
end

---@return string
function Inference:describe()
  return self.words
end

---@return Evidence[]
function Inference:evidence()
  local arrival, exit = self.driver_run.arrivals[self.place], self.driver_run.launched.exit
  local evidence = arrival and arrival:evidence() or {}
  evidence[#evidence + 1] = exit and not self.ok and TrafficLog.cite(exit).evidence()[1] or nil
  return evidence
end

---@param method string
---@param params? table
---@param is_optional boolean
---@return Inference
function Inference:follow(method, params, is_optional)
  local driver_run = self.driver_run
  if not self.ok then
    return self
  end
  local exit = driver_run.launched.exit
  local place = not (exit and exit.status ~= 0 and driver_run.allowed > 0)
    and driver_run:ask(method, params or {})
  if place then
    return Inference.new(driver_run, place)
  elseif not is_optional then
    driver_run.t:unknown("what would come of a further " .. method)
  end
  local left_out = Inference.new(driver_run, -1)
  left_out.is_settled, left_out.is_unreported = true, true
  return left_out
end

---@param method string
---@param params? table
---@return Inference
function Inference:send(method, params)
  return self:follow(method, params, false)
end

---@param method string
---@param params? table
---@return Inference
function Inference:request(method, params)
  return self:follow(method, params, false):wait()
end

---@param method string
---@param params? table
---@return Inference
function Inference:try(method, params)
  return self:follow(method, params, true):wait()
end

---@return Inference self
function Inference:close()
  self.driver_run:close()
  return self
end

function Inference:await()
  self.driver_run.t:unknown("what the application was told")
end

Inference.listen, Inference.cancel, Inference.ending = Inference.await, Inference.await, Inference.await

return Inference
