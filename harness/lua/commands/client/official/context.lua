-- The `t` of a scenario that is played against a driver of the official suite.
local Context = require("harness.lua.scenario.context")
local DriverRun = require("harness.lua.commands.client.official.driver_run")
local Driverless = require("harness.lua.scenario.driverless")
local behaviours = require("harness.lua.commands.client.official.behaviours")
local values = require("harness.lua.core.values")

---@class OfficialContext: Driverless
---@field driver_runs DriverRun[]
---@field chain? Check the latest
---@field bends table<Reply, true> the scenario's own replies that were used
local OfficialContext = setmetatable({}, Driverless)
OfficialContext.__index = OfficialContext

---@param job Job
---@param recorder Recorder
---@return OfficialContext
function OfficialContext.new(job, recorder)
  local self = Context.new(job, recorder, job.run.revision, "http") --[[@as OfficialContext]]
  self.driver_runs, self.passes, self.bends = {}, {}, {}
  return setmetatable(self, OfficialContext)
end

---Makes the official driver, or a simulated one, the subject.
---@param plans Plan[]
---@param launcher Launcher
function OfficialContext:assign(plans, launcher)
  local function close_all()
    for _, driver_run in ipairs(self.driver_runs) do
      driver_run:close()
    end
  end
  local function connect(_, server, options)
    -- One process cannot be told from another by its requests.
    close_all()
    local plan = plans[#self.driver_runs + 1] or self:unknown("what a further connection would do")
    -- Those of the dry run named other ports and keys.
    plan.credentials = values.get(options, "credentials")
    plan.context = behaviours.context(plan.behaviour, plan.credentials, plan.steps)
    local driver_run = DriverRun.begin(self, server, plan, launcher)
    table.insert(self.driver_runs, driver_run)
    return driver_run:connection()
  end
  local subject = { connect = connect, close_all = close_all }
  self.subject = subject --[[@as Driver]]
end

---@param options? ServerOptions
---@return Server
function OfficialContext:server(options)
  local server = Context.server(self, options)
  local reply_for = server.reply_for
  function server.reply_for(_, call)
    local reply = reply_for(server, call)
    self.bends[reply] = reply ~= call.default or nil
    return reply
  end
  return server
end

---@param feature string
---@return boolean
function OfficialContext:has(feature)
  return values.has(behaviours.FEATURES, feature) or values.has(self.job.subject.measured, feature)
end

---@param id string
---@param ... any
---@return Check
function OfficialContext:check(id, ...)
  self.chain = Context.check(self, id, ...)
  return self.chain
end

---@param event Event
---@param chain Check
function OfficialContext:record_check(event, chain)
  self.has_checked = true
  Driverless.record_check(self, event, chain)
end

---Such a driver disclaims nothing, so what it lacks stays in the count of what applies.
---@param reason string
function OfficialContext:not_applicable(reason)
  self:skip("needs a driver of mcpspar's own kind: " .. reason)
end

---Ends the scenario, and takes back the passes of a chain that it has not finished.
---@param what string
---@return any never
function OfficialContext:unknown(what)
  if self.chain then
    self.chain.is_void = true
  end
  return self:skip(
    ("needs a driver of mcpspar's own kind: one of the official suite does not show %s"):format(what)
  )
end

return OfficialContext
