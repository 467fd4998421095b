-- What the two sides of a conversation have declared so far, for rules that depend on it.
local TaskIndex = require("harness.lua.trace.task_index")
local Walks = require("harness.lua.trace.walks")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class Declared
---@field client? table the capabilities in its latest initialize
---@field server table<string, table> by era: those in its latest result of initialize, and of server/discover
---@field detected? table<string, table> those that detection found, by revision
---@field eras? table<string, true> those that the server under test speaks
---@field tools table<string, table> the latest definition of each that was listed
---@field prompts table<string, table> likewise
---@field versions? any those that the server last said that it supports
---@field walks table<string, Walks> by the method of the listing
---@field tasks TaskIndex
---@field is_shared? boolean several legacy clients without sessions may have it
local Declared = {}
Declared.__index = Declared

---@param detected? table<string, table>
---@return Declared
function Declared.new(detected)
  local self = setmetatable({
    server = {},
    tools = {},
    prompts = {},
    walks = {},
    tasks = TaskIndex.new(),
    detected = detected,
    eras = detected and {},
  }, Declared)
  for revision in pairs(detected or {}) do
    self.eras[protocol.revision(revision).era] = true
  end
  return self
end

---@param method string of a listing
---@return Walks
function Declared:walks_of(method)
  self.walks[method] = self.walks[method] or Walks.new(listings.BY_METHOD[method])
  return self.walks[method]
end

---Notes that a listing is no longer as it was seen.
---@param listing Listing
function Declared:forget(listing)
  self[listing.member] = self[listing.member] and {}
  self:walks_of(listing.method):restart()
end

---@param self Declared
---@param listing Listing
---@param page Message
local function learn_page(self, listing, page)
  local definitions = self[listing.member]
  for _, entry in ipairs(definitions and values.array(page.body[listing.member]) or {}) do
    local name = values.get(entry, "name")
    if type(name) == "string" then
      definitions[name] = entry
    end
  end
  self:walks_of(listing.method):learn(page)
end

---@param message Message
function Declared:learn(message)
  local answers = message.result ~= nil and message.request and message.request.method
  local changed = message.method and message.method:match("^notifications/(%l+)/list_changed$")
  if message.method == "initialize" then
    self.client = values.object(message.params.capabilities)
  elseif answers == "initialize" or answers == "server/discover" then
    self.server[answers == "initialize" and "legacy" or "modern"] = values.object(message.body.capabilities)
    self.versions = message.body.supportedVersions or self.versions
  elseif listings.BY_METHOD[answers] then
    learn_page(self, listings.BY_METHOD[answers], message)
  elseif changed then
    for _, listing in ipairs(listings.ALL) do
      if listing.capability == changed then
        self:forget(listing)
      end
    end
  else
    self.tasks:learn(message)
  end
end

---@param role Role
---@param message Message
---@return table? capabilities those in force for the message; nil if they were not seen
function Declared:capabilities(role, message)
  if role == "server" then
    return self.server[protocol.revision(message.revision).era] or values.get(self.detected, message.revision)
  elseif not protocol.is_modern(message.revision) then
    return not self.is_shared and self.client or nil
  end
  local request = message.from == "client" and message
    or message.request
    or message.subscription
    or message.channel.opening
  local declared = request and request.meta[protocol.META.client_capabilities]
  return values.is_object(declared) and declared or nil
end

return Declared
