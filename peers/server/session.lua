-- A legacy session of the scripted server. Features may note what they like in it.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class Session
---@field server Server
---@field key any its id; or its pipe, or its HTTP+SSE stream
---@field revision string
---@field capabilities any the client's
---@field subscribed table<string, true> the URIs whose updates it wants
---@field outlets ServerCall[] its ways to the client outside any request
---@field cursors table<string, { stream: Stream, position: integer }> by event id
---@field [any] any
local Session = {}
Session.__index = Session

---@return string
function Session.new_id()
  return ("%016x%016x"):format(math.random(0), math.random(0))
end

---@param server Server
---@param key string|Pipe|Exchange|Stream
---@param revision string
---@param capabilities any
---@return Session
function Session.begin(server, key, revision, capabilities)
  server.sessions[key] = setmetatable({
    server = server,
    key = key,
    revision = revision,
    capabilities = capabilities,
    subscribed = {},
    outlets = {},
    cursors = {},
  }, Session)
  return server.sessions[key]
end

---@return ServerCall? outlet its latest open GET stream, or its standard output
function Session:outlet()
  self.outlets = values.filter(self.outlets, function(outlet)
    return outlet:is_open()
  end)
  return self.outlets[#self.outlets]
end

---@param method string
---@param params? table
---@return boolean
function Session:wants(method, params)
  if method == "notifications/resources/updated" then
    return self.subscribed[values.get(params, "uri")] == true
  end
  local list = protocol.FILTER_MEMBER[method] and method:match("/(%l+)/")
  return not list or values.get(self.server:offers(self.revision), list, "listChanged") == true
end

---Ends it, and its GET streams.
function Session:terminate()
  self.server.sessions[self.key] = nil
  for _, outlet in ipairs(self.outlets) do
    if outlet.http then
      outlet.http:finish()
    end
  end
end

return Session
