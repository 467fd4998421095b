-- The `t` of a scenario that is played against a program with no driver.
local Connection = require("harness.lua.commands.client.host.connection")
local Context = require("harness.lua.scenario.context")
local Driverless = require("harness.lua.scenario.driverless")
local offers = require("harness.lua.commands.client.host.offers")
local values = require("harness.lua.core.values")

-- What a program is free to choose, or does anyway. Any other option of `connect` is an order.
local SUGGESTIONS = { capabilities = true, answers = true, transport = true, watch = true }
local MOST_CITED = 4

---One way to run the subject.
---@class Program
---@field conduct Conduct
---@field start fun(server: Server): Process

---Gives the way that will connect so, and make that request, if there is one.
---@alias Chooser fun(t: HostContext, options: ConnectOptions, wish?: Wish): Program?

---@class HostContext: Driverless
---@field program_for Chooser
---@field features string[] those that the program was seen to have
---@field connection? HostConnection
---@field chain? Check the latest
---@field lack? string what would have had the program make the latest request that was left out
---@field is_in_doubt? boolean an outcome could not be told from what the program did
---@field streams? boolean the program could use no server that answers with plain JSON
local HostContext = setmetatable({}, Driverless)
HostContext.__index = HostContext

---@param options ConnectOptions
---@return string? option one that only a driver can be given
function HostContext.order_in(options)
  local credentials = options.credentials or {}
  return values.filter(values.keys(options), function(name)
    local is_usual = name == "mode" and options.mode == "auto"
      or name == "credentials" and credentials.grant == "authorization_code" and not credentials.client_id
    return options[name] and not SUGGESTIONS[name] and not is_usual
  end)[1]
end

---@param t Context
---@param program_for Chooser
---@param features string[]
---@return HostContext
function HostContext.of(t, program_for, features)
  local self = setmetatable(t, HostContext) --[[@as HostContext]]
  self.served, self.passes, self.program_for, self.features = true, {}, program_for, features
  local subject = {}
  function subject.close_all()
    if self.connection then
      self.connection:close()
    end
  end
  function subject.connect(_, server, options)
    -- One process cannot be told from another by its requests.
    subject.close_all()
    self.connection = Connection.open(self, server, options or {})
    return self.connection
  end
  subject.begin_connecting = subject.connect
  self.subject = subject --[[@as Driver]]
  return self
end

---@param server Server
---@return Server server which keeps the scenario's replies for the requests that it asked for
function HostContext.adapt(server)
  local reply_for = server.reply_for
  ---@diagnostic disable-next-line: duplicate-set-field
  server.reply_for = function(_, call)
    return call.is_unasked and offers.answer_plainly or reply_for(server, call)
  end
  return server
end

---@param options? ServerOptions
---@return Server
function HostContext:server(options)
  return HostContext.adapt(Context.server(self, values.merge({ stream = self.streams }, options)))
end

---For a person who works the host.
---@type fun(self: HostContext, run: HostRun, wish: Wish)
HostContext.prompt = function() end

---@param feature string
---@return boolean
function HostContext:has(feature)
  return values.has(self.features, feature)
end

---@param id string
---@param ... any
---@return Check
function HostContext:check(id, ...)
  -- The latest traffic may be of requests that the scenario did not ask for.
  local calls = select("#", ...) == 0 and self.connection and self.connection.server.calls or {}
  local cited = calls[1] and { table.unpack(calls, math.max(#calls - MOST_CITED + 1, 1)) }
  self.chain = cited and Context.check(self, id, table.unpack(cited)) or Context.check(self, id, ...)
  return self.chain
end

---A program may give up on anything unusual, so only one that hangs or never comes keeps the run from passing.
---@generic T: Outcome
---@param outcome T
---@return T
function HostContext:control(outcome)
  ---@cast outcome Outcome|HostStep
  if not outcome.ok and not outcome.timed_out and self.connection.run.heard > 0 then
    self:skip("an ordinary exchange did not succeed: " .. outcome:describe())
  end
  return Context.control(self, outcome)
end

---@param call? ServerCall
---@return ServerCall
function HostContext:arrived(call)
  return call or self:skip(self.lack or "the program did not make the request that this is about") --[[@as ServerCall]]
end

---A driver of the official suite disclaims nothing, so what it lacks stays in the count of what applies.
---@param reason string
function HostContext:not_applicable(reason)
  local stop = self.job.official_driver and Context.skip or Context.not_applicable
  stop(self, reason)
end

---Ends the scenario, and takes back the passes of a chain that it has not finished.
---@param what string
function HostContext:unknown(what)
  if self.chain then
    self.chain.is_void = true
  end
  self:skip("needs a driver, which knows " .. what)
end

---@param reason string
function HostContext:skip(reason)
  local is_inconclusive = reason == Context.NOTHING_CHECKED
  local doubt = self.is_in_doubt
    and "needs a program that stops, or exits with another status, when a request fails"
  doubt = doubt and self.by_hand and "whether the host took the answer does not show on the wire" or doubt
  Context.skip(self, is_inconclusive and (self.lack or doubt) or reason)
end

return HostContext
