-- What the two sides of a conversation have declared so far, for rules that depend on it.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class Declared
---@field client? table the capabilities in its latest initialize
---@field server table<string, table> by era: those in its latest result of initialize, and of server/discover
---@field detected? table<string, table> those that detection found, by revision
---@field eras? table<string, true> those that the server under test speaks
---@field tools table<string, table> the latest definition of each that was listed
local Declared = {}
Declared.__index = Declared

---@param detected? table<string, table>
---@return Declared
function Declared.new(detected)
  local self =
    setmetatable({ server = {}, tools = {}, detected = detected, eras = detected and {} }, Declared)
  for revision in pairs(detected or {}) do
    self.eras[protocol.revision(revision).era] = true
  end
  return self
end

---@param message Message
function Declared:learn(message)
  local answers = message.result ~= nil and message.request and message.request.method
  if message.method == "initialize" then
    self.client = values.object(message.params.capabilities)
  elseif answers == "initialize" or answers == "server/discover" then
    self.server[answers == "initialize" and "legacy" or "modern"] =
      values.object(values.get(message.result, "capabilities"))
  elseif answers == "tools/list" then
    for _, tool in ipairs(values.array(values.get(message.result, "tools"))) do
      local name = values.get(tool, "name")
      if type(name) == "string" then
        self.tools[name] = tool
      end
    end
  elseif message.method == "notifications/tools/list_changed" then
    self.tools = {}
  end
end

---@param role Role
---@param message Message
---@return table? capabilities those in force for the message; nil if they were not seen
function Declared:capabilities(role, message)
  if role == "server" then
    return self.server[protocol.revision(message.revision).era] or values.get(self.detected, message.revision)
  elseif not protocol.is_modern(message.revision) then
    return self.client
  end
  local request = message.from == "client" and message
    or message.request
    or message.subscription
    or message.channel.opening
  local declared = request and request.meta[protocol.META.client_capabilities]
  return values.is_object(declared) and declared or nil
end

return Declared
