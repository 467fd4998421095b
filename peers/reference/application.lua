-- The reference client: what an SDK does on top of the wire. This chooses the era, and the layers
-- do the rest.
local Client = require("peers.client")
local Recorder = require("harness.lua.trace.recorder")
local layers = require("peers.reference.layers")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get
local DEFAULT_TIMEOUT_MS = 60000

---An outcome in the form of the driver protocol.
---@alias Report { result?: table, error?: table }

---@class Application
---@field settings table the connect command
---@field client Client
---@field calls table<integer, Call> the latest for each command
---@field state table<any, any> for the layers, each under a key of its own
---@field tell fun(event: table) reports to the harness
local Application = {}
Application.__index = Application

---@param settings table
---@param tell fun(event: table)
---@return Application
function Application.new(settings, tell)
  local self = setmetatable({ settings = settings, tell = tell, calls = {}, state = {} }, Application)
  self:open()
  return self
end

---@param sse? boolean use the HTTP+SSE transport, whatever the settings say
function Application:open(sse)
  local settings, headers = self.settings, {}
  for name, value in pairs(settings.headers or {}) do
    headers[#headers + 1] = name .. ": " .. value
  end
  self.client = Client.new(Recorder.new({ revision = protocol.MODERN, endless = true }), {
    revision = protocol.MODERN,
    url = settings.url,
    sse = sse or settings.transport == "sse",
    headers = headers,
    command = settings.argv,
    capabilities = settings.capabilities,
    timeout_ms = DEFAULT_TIMEOUT_MS,
  })
  local client = self.client
  client.handlers = settings.answers or {}
  client.on_notification = function(notification)
    if notification.method ~= protocol.ACKNOWLEDGED then
      local method, params = notification.method, notification.params
      self.tell({ event = "notification", client = settings.client, method = method, params = params })
    end
  end
  for _, hook in ipairs({ "transmit", "receive" }) do
    local wrapped = layers.around(hook, self, function(...)
      return Client[hook](client, ...)
    end)
    client[hook] = function(_, ...)
      return wrapped(...)
    end
  end
end

---@param call Call
---@return Report
function Application.report(call)
  if call.ok then
    return { result = call.result }
  end
  return {
    error = { message = call:describe(), code = get(call.error, "code"), data = get(call.error, "data") },
  }
end

---@param offered any
---@return string?
function Application:choose_version(offered)
  return values.filter(protocol.MODERN_REVISIONS, function(revision)
    return values.has(offered, revision)
  end)[1]
end

---@param discovered table
---@return Report
function Application:adopt(discovered)
  local revision = self:choose_version(discovered.supportedVersions)
  if not revision then
    return { error = { message = "the server offers no version in common" } }
  end
  self.client.revision = revision
  local server = get(discovered, "_meta", protocol.META.server_info)
  return { result = { revision = revision, server = server, capabilities = discovered.capabilities } }
end

---@param revision any
---@return boolean
function Application:accepts(revision)
  return values.has(protocol.LEGACY_REVISIONS, revision)
end

---@param refusal Call
---@return boolean
function Application:suggests_sse(refusal)
  return not self.client.sse
    and values.has({ 400, 404, 405 }, refusal.status)
    and not protocol.is_modern_error(get(refusal.error, "code"))
end

---@return Report
function Application:handshake()
  if self.client.link.ended then
    self:open()
  end
  self.client.revision = protocol.LEGACY
  local call = self.client:greet()
  if self:suggests_sse(call) then
    self:open(true)
    local report = self:handshake()
    return report.result and report or Application.report(call)
  elseif not call.ok then
    return Application.report(call)
  end
  local result = call.result
  if not self:accepts(get(result, "protocolVersion")) then
    self.client:close()
    return {
      error = { message = "the server offers the version " .. values.show(get(result, "protocolVersion")) },
    }
  end
  self.client.revision = self.client.agreed_version
  self.client:notify("notifications/initialized")
  self.client:open_stream(DEFAULT_TIMEOUT_MS)
  return {
    result = {
      revision = result.protocolVersion,
      server = result.serverInfo,
      capabilities = result.capabilities,
    },
  }
end

---@return Call
function Application:probe()
  return self.client:request("server/discover", {}, { timeout_ms = self.settings.probe_timeout_ms })
end

---@param probe Call one that did not succeed
---@return "retry"|"fall back"|"give up"
function Application:next_step(probe)
  local code, supported = get(probe.error, "code"), get(probe.error, "data", "supported")
  if code == protocol.UNSUPPORTED_VERSION and self:choose_version(supported) then
    return "retry"
  elseif protocol.is_modern_error(code) then
    return values.has(supported, protocol.LEGACY) and "fall back" or "give up"
  end
  local status = probe.status
  local is_outage = self.client.url and (not status or status >= 500 or status == 401 or status == 403)
  return is_outage and "give up" or "fall back"
end

---@param retries? integer
---@return Report
function Application:negotiate(retries)
  retries = retries or 1
  local probe = self:probe()
  if probe.ok then
    return self:adopt(probe.result)
  end
  local step = self:next_step(probe)
  if step == "retry" and retries > 0 then
    self.client.revision = assert(self:choose_version(probe.error.data.supported))
    return self:negotiate(retries - 1)
  end
  return step == "fall back" and self:handshake() or Application.report(probe)
end

---On stdio a legacy server might take a modern request for one of its own, so even this probes.
---@param revision string
---@return Report
function Application:pin(revision)
  if not protocol.is_modern(revision) then
    return self:handshake()
  end
  self.client.revision = revision
  local probe = not self.client.url and self:probe()
  return probe and not probe.ok and Application.report(probe) or { result = { revision = revision } }
end

---@return Report
function Application:connect()
  local settings = self.settings
  if settings.prior then
    return self:adopt(settings.prior)
  elseif settings.mode == "legacy" then
    return self:handshake()
  elseif settings.mode == "auto" then
    return self:negotiate()
  end
  return self:pin(settings.mode)
end

---Sends a request once.
---@param command table
---@return Report
function Application:attempt(command)
  local call = self.client:send(command.method, command.params, { timeout_ms = command.timeout_ms })
  self.calls[command.id] = call
  return Application.report(call:wait())
end

---@param command table
---@return Report
function Application:request(command)
  return layers.around("request", self, function(passed)
    return self:attempt(passed)
  end)(command)
end

return Application
