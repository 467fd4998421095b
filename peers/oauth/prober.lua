-- Tries a protected server with other credentials than the run's. None of this is judged as MCP: what
-- answers it is usually a gate in front of the server.
local Client = require("peers.client")
local challenge = require("harness.lua.mcp.oauth.challenge")
local fetch = require("peers.oauth.fetch")
local headers = require("peers.headers")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

-- An outage says nothing of the credentials.
local UNDECIDED = { [408] = true, [502] = true, [504] = true }

local FIXTURE_CALL = { name = "test_simple_text", arguments = {} }

---@class Probe
---@field method? string
---@field params? table
---@field verb? string for a request with no message
---@field message? table a notification or a response, which is sent as it is

---@class RequestStyle
---@field authorization? string the header; by default there is none
---@field query? table<string, string>
---@field label string

---@class Answer: Fetched
---@field probe Probe
---@field is_decided boolean it was served, or refused
---@field challenge? table<string, string> the parameters of its Bearer challenge

---@class Prober
---@field t Context
---@field client Client shapes the requests, and may hold a session
---@field headers Headers the user's, but for Authorization
---@field authorization? string the run's
---@field call? table the params of a tool call that it may make, if the server has no fixture for that
local Prober = {}
Prober.__index = Prober

---@param t Context
---@param client Client
---@return Prober
function Prober.new(t, client)
  local self = setmetatable({ t = t, client = client, headers = {} }, Prober)
  for name, given in pairs(headers.parse(t.job.headers)) do
    if name:lower() == "authorization" then
      self.authorization = values.get(given, 1)
    else
      self.headers[name] = given
    end
  end
  return self
end

---One that has made no handshake.
---@param t Context
---@param revision? string
---@return Prober
function Prober.outside(t, revision)
  return Prober.new(t, Client.new(t.recorder, { revision = revision or t.revision, url = t.job.url }))
end

---@return Probe[] probes the first of a conversation, and then ordinary work
function Prober:probes()
  local t, client = self.t, self.client
  local opening = protocol.is_modern(client.revision) and { method = "server/discover" }
    or { method = "initialize", params = client:initialize_params(client.revision) }
  local call = t:has_fixture(FIXTURE_CALL.name) and FIXTURE_CALL or self.call
  return { opening, { method = "tools/list" }, call and { method = "tools/call", params = call } }
end

---@param probe Probe
---@param manner RequestStyle
---@return Answer
function Prober:send(probe, manner)
  local client, method = self.client, probe.method
  local message = probe.message
    or method and {
      jsonrpc = "2.0",
      id = "probe",
      method = method,
      params = client:stamp(method, probe.params or {}, {}),
    }
    or {}
  local sent = client:usual_headers(message, { verb = probe.verb })
  if method == "initialize" then
    sent["Mcp-Session-Id"], sent["MCP-Protocol-Version"] = nil, nil
  end
  local address = assert(self.t.job.url)
  local options = {
    verb = probe.verb,
    headers = values.merge(sent, self.headers, { Authorization = manner.authorization }),
    body = next(message) and json.encode(message),
    timeout_ms = self.t.timeout_ms,
    retries = self.t.retries,
    label = (message.method and message.method .. " " or "") .. manner.label,
  }
  local answer =
    fetch(self.t.recorder, manner.query and url.with_query(address, manner.query) or address, options) --[[@as Answer]]
  answer.probe, answer.challenge = probe, challenge.parse(answer.headers["www-authenticate"])
  answer.ok = answer.ok and values.get(answer.value, "error") == nil
  answer.is_decided = answer.status ~= nil and not UNDECIDED[answer.status]
  local session = method == "initialize" and answer.headers["mcp-session-id"]
  if session then
    options.verb, options.body, options.headers["Mcp-Session-Id"] = "DELETE", nil, session
    options.is_optional = true
    fetch(self.t.recorder, address, options)
  end
  return answer
end

---@param probe Probe
---@param token string
---@param label string what sort of token it is
---@return Answer
function Prober:bearing(probe, token, label)
  return self:send(probe, { authorization = "Bearer " .. token, label = "with " .. label })
end

---@param probe Probe
---@return Answer
function Prober:bare(probe)
  return self:send(probe, { label = "with no token" })
end

---@param probe Probe
---@return Answer
function Prober:control(probe)
  return self:send(probe, { authorization = self.authorization, label = "with the run's credentials" })
end

---What the server turns away for want of credentials: with a 401, or while it serves the same request
---with them.
---@return Answer[] refusals
function Prober:refusals()
  local refusals = {}
  for _, probe in ipairs(self:probes()) do
    local answer = self:bare(probe)
    local is_refusal = answer.status == 401
    if self.authorization then
      is_refusal = answer.is_decided and not answer.ok and self:control(probe).ok == true
    end
    refusals[#refusals + 1] = is_refusal and answer or nil
  end
  return refusals
end

return Prober
