-- The `t` of a scenario that is played against a driver of the official suite.
local Context = require("harness.runtime.context")
local Performance = require("harness.runtime.official.performance")
local Tentative = require("harness.runtime.tentative")
local behaviours = require("harness.runtime.official.behaviours")
local values = require("harness.runtime.values")

---@class OfficialContext: Tentative
---@field performances Performance[]
---@field chain? Check the latest
---@field bends table<Reply, true> the scenario's own replies that were used
local OfficialContext = setmetatable({}, Tentative)
OfficialContext.__index = OfficialContext

---@param job Job
---@param tape Tape
---@return OfficialContext
function OfficialContext.new(job, tape)
  local self = Context.new(job, tape, job.run.revision, "http") --[[@as OfficialContext]]
  self.performances, self.passes, self.bends = {}, {}, {}
  return setmetatable(self, OfficialContext)
end

---Makes the official driver, or its understudy, the subject.
---@param parts Part[]
---@param launcher Launcher
function OfficialContext:cast(parts, launcher)
  local function close_all()
    for _, performance in ipairs(self.performances) do
      performance:close()
    end
  end
  local function connect(_, server, options)
    -- One process cannot be told from another by its requests.
    close_all()
    local part = parts[#self.performances + 1] or self:unknown("what a further connection would do")
    -- Those of the rehearsal named other ports and keys.
    part.credentials = values.get(options, "credentials")
    part.context = behaviours.context(part.behaviour, part.credentials, part.steps)
    local performance = Performance.begin(self, server, part, launcher)
    table.insert(self.performances, performance)
    return performance:connection()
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
  Tentative.record_check(self, event, chain)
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
