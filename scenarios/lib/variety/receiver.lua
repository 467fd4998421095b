-- A client that is sent variations, and connects anew after each that it did not take.
local automated = require("scenarios.lib.automated")
local coroutines = require("harness.lua.core.coroutines")
local driven = require("scenarios.lib.driven")
local features = require("peers.server.features")
local values = require("harness.lua.core.values")

---@class Receiving
---@field t Context
---@field server Server
---@field options? ConnectOptions
---@field prepare? fun(connection: Command) does what has to follow each connect
---@field connection? Command
local Receiving = {}
Receiving.__index = Receiving

Receiving.CALL = { name = "test_simple_text", arguments = {} }

---@param t Context
function Receiving.demand_driver(t)
  driven(t, "say what reached the application")
end

---An application may rightly stop at what a result says, such as that it is an error or has no content. With
---no driver, that cannot be told from a client that does not take it.
---@param t Context
---@param all? Variation[]|false
---@return Variation[]
function Receiving.without_meaning(t, all)
  return values.filter(all or {}, function(variation)
    return not t.served or variation.kind ~= "member"
  end)
end

---@param t Context
---@param options? ServerOptions
---@return Server server with one thing of each kind
function Receiving.small_server(t, options)
  local all = features.fixtures
  return t:server(values.merge({
    tools = { test_simple_text = all.tools.test_simple_text },
    prompts = { test_simple_prompt = all.prompts.test_simple_prompt },
    resources = { ["test://static-text"] = all.resources["test://static-text"] },
  }, options))
end

---@param t Context
---@param server_options? ServerOptions
---@param options? ConnectOptions
---@return Receiving
function Receiving.new(t, server_options, options)
  automated(t, "repeat a request with fewer differences")
  return setmetatable(
    { t = t, server = Receiving.small_server(t, server_options), options = options },
    Receiving
  )
end

---@param t Context
---@param server Server
---@return "json"|"stream"|"http-sse"|"stdio"
function Receiving.framing(t, server)
  return t.transport == "stdio" and "stdio"
    or server.sse and "http-sse"
    or server.stream and "stream"
    or "json"
end

---Unlike `Command:wait`, this draws no conclusions from a silence, which may be a short one.
---@param command Command
---@param timeout_ms number
---@return Attempt
function Receiving.outcome_of(command, timeout_ms)
  if command.hides_result then
    (command --[[@as HostStep]]):demand_outcome()
  end
  local report = coroutines.wait(function()
    return command.report
  end, timeout_ms)
  return {
    problem = not command.ok and command:describe() or nil,
    cited = { command },
    is_silent = not report,
  }
end

function Receiving:disconnect()
  if self.connection then
    self.connection:close()
    self.connection = nil
  end
end

---@return Command
function Receiving:connect()
  if not self.connection or self.connection.driver ~= self.t.subject then
    self.connection = self.t:control(self.t.subject:connect(self.server, self.options))
    self.t:control(self.connection:request("tools/list"))
    if self.prepare then
      self.prepare(self.connection)
    end
  end
  return self.connection
end

---Has the client make a request, which the server answers in a given way.
---@param method string
---@param params table
---@param reply Reply
---@param timeout_ms number
---@param options? RequestOptions
---@return Attempt
---@return Command
function Receiving:request(method, params, reply, timeout_ms, options)
  local is_new, connection, calls = not self.connection, self:connect(), {}
  local is_current = true
  self.server:on(function(call)
    return is_current and call.method == method
  end, function(call)
    calls[#calls + 1] = call
    reply(call)
  end)
  local command = connection:send(method, params, options)
  local attempt = Receiving.outcome_of(command, timeout_ms)
  is_current = false
  if command.ok and not calls[1] and not is_new then
    -- The client has answered from its cache.
    self:disconnect()
    return self:request(method, params, reply, timeout_ms, options)
  end
  attempt.cited[2], attempt.is_excused = calls[1], not calls[1]
  attempt.problem = attempt.problem or not calls[1] and "the request never came" or nil
  return attempt, command
end

---@param try Try
---@return Try
function Receiving:trying(try)
  return function(group, timeout_ms)
    local attempt = try(group, timeout_ms)
    if attempt and attempt.problem then
      self:disconnect()
    end
    return attempt
  end
end

return Receiving
