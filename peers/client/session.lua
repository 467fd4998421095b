-- The scripted client's methods for a legacy session: the handshake, the GET stream and its end.
local coroutines = require("harness.lua.core.coroutines")
local syntax = require("harness.lua.mcp.syntax")
local values = require("harness.lua.core.values")

local HEAD_MS = 200
local FAREWELL_MS = 2000

---@class Client
local Client = {}

---@param version string
---@return table
function Client:initialize_params(version)
  return { protocolVersion = version, capabilities = self.capabilities, clientInfo = self.info }
end

---The first half of the legacy handshake.
---@param version? string the one to ask for, by default its revision
---@return Call
function Client:greet(version)
  self.session_id, self.agreed_version = nil, nil
  local call = self:request("initialize", self:initialize_params(version or self.revision))
  local agreed = values.get(call.result, "protocolVersion")
  if call.ok then
    local id = not self.sse and call.headers["mcp-session-id"]
    self.session_id = syntax.for_header(id)
    self.agreed_version = syntax.for_header(agreed) or self.revision
  end
  return call
end

---The legacy handshake.
---@return Call
function Client:initialize()
  local call = self:greet()
  if call.ok then
    self:notify("notifications/initialized")
  end
  return call
end

---Makes an HTTP request that carries no message, and waits for its response, or for a stream to begin.
---@param verb string
---@param bend? Bend
---@return Call
function Client:fetch(verb, bend)
  bend = bend or {}
  local call = self:transmit({}, values.merge(bend, { verb = verb }))
  call:wait_for(function()
    return call:is_streaming()
  end)
  return call
end

---Asks for a legacy event stream. Some servers hold the head back until their first event, so a GET
---that is still unrefused after a later request has been answered counts as open.
---@param bend? Bend
---@param head_ms? number how long to wait for the head before making that request
---@return Call
function Client:get(bend, head_ms)
  local get = self:transmit({}, values.merge(bend, { verb = "GET" }))
  local is_answered = self:wait(function()
    return get:is_streaming() or get:is_over()
  end, head_ms or coroutines.scaled(HEAD_MS))
  if not is_answered then
    self:request("ping", {}, { deliberate = true })
    get.is_held = true
  end
  return get
end

---Makes sure that a legacy server can speak outside the client's requests. On HTTP that takes the
---standalone GET stream, which is then `client.stream`.
---@param head_ms? number as for `get`
---@return boolean is_open false if the server offers no such stream
function Client:open_stream(head_ms)
  if self.sse then
    local link = self.link --[[@as SseLink]]
    return link:start() and link.stream:is_streaming()
  elseif self.url and not (self.stream and self.stream:is_streaming()) then
    self.stream = self:get(nil, head_ms)
  end
  return not self.url or self.stream:is_streaming()
end

---Gives up its HTTP session, if it has one, so that a server is not left holding it.
function Client:end_session()
  if self.url then
    self.link:close()
  end
  if self.session_id then
    self:fetch("DELETE", { timeout_ms = math.min(self.timeout_ms, coroutines.scaled(FAREWELL_MS)) })
    self.session_id = nil
  end
end

return Client
