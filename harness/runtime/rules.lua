-- Finds the rules that bind a message. There are hundreds, and few concern any one message.
local values = require("harness.runtime.values")

---@class Rules
---@field requirements Requirement[]
---@field by_id table<string, Requirement>
---@field methods table<string, true> those that some rule is confined to
---@field settings table<string, number> their defaults
---@field found table<string, Requirement[]>
local Rules = {}
Rules.__index = Rules

---@type table<Requirement[], Rules>
local indexed = setmetatable({}, { __mode = "k" })

---@param requirements Requirement[] it must not change afterwards
---@return Rules
function Rules.of(requirements)
  if not indexed[requirements] then
    local self = { requirements = requirements, by_id = {}, methods = {}, settings = {}, found = {} }
    for _, requirement in ipairs(requirements) do
      self.by_id[requirement.id] = requirement
      self.settings = requirement.settings and values.merge(self.settings, requirement.settings)
        or self.settings
      for _, method in ipairs(requirement.methods or {}) do
        self.methods[method] = true
      end
    end
    indexed[requirements] = setmetatable(self, Rules)
  end
  return indexed[requirements]
end

---@param hook string
---@param role Role
---@param revision string
---@param transport string
---@param method? string
---@return Requirement[]
function Rules:binding(hook, role, revision, transport, method)
  local key = hook .. role .. revision .. transport .. (self.methods[method] and method or "")
  self.found[key] = self.found[key]
    or values.filter(self.requirements, function(requirement)
      return requirement.rules[hook]
        and values.has(requirement.roles, role)
        and values.has(requirement.revisions, revision)
        and values.has(requirement.transports, transport)
        and (not requirement.methods or hook == "on_peer_message" or values.has(requirement.methods, method))
    end)
  return self.found[key]
end

return Rules
