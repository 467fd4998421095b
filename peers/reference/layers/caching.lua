-- Keeps each page and each read for as long as its ttlMs allows. A connection has a cache of its own, and
-- a new token empties it, so none is shared between credentials.
local event_loop = require("native.io")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local layer = { rank = 25 }

---@param application Application
---@return table<string, { report: Report, expires: number }>
function layer.cache_of(application)
  application.state.cache = application.state.cache or {}
  return application.state.cache
end

---@param application Application
function layer.forget(application)
  application.state.cache = nil
end

---@param command table
---@return string
function layer.key_of(command)
  return command.method .. json.encode(command.params or {})
end

---@param result any
---@param params table those of the request that it answers
---@return number ms
function layer.lifetime(result, params)
  local ttl = values.get(result, "ttlMs")
  local is_retry = params.inputResponses or params.requestState
  return not is_retry and type(ttl) == "number" and ttl or 0
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  if not listings.BY_METHOD[command.method] and command.method ~= "resources/read" then
    return proceed(command)
  end
  local cache, key = layer.cache_of(application), layer.key_of(command)
  if cache[key] and event_loop.now() < cache[key].expires then
    return cache[key].report
  end
  local report = proceed(command)
  if report.result then
    local sent = values.get(application.calls[command.id], "sent", "params")
    cache[key] = { report = report, expires = event_loop.now() + layer.lifetime(report.result, sent or {}) }
  elseif values.get(command.params, "cursor") then
    layer.forget(application)
  end
  return report
end

---@param application Application
---@param proceed fun(message: Message)
---@param message Message
function layer.receive(application, proceed, message)
  if protocol.FILTER_MEMBER[message.method] then
    layer.forget(application)
  end
  proceed(message)
end

return layer
