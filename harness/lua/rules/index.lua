-- Finds the rules that bind a message. There are hundreds, and few concern any one message.
local confined = require("harness.lua.core.confined")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---By the kind of a message.
local HOOKS_OF = {
  request = { "on_message", "on_request" },
  notification = { "on_message", "on_notification" },
  result = { "on_message", "on_result", "on_response" },
  error = { "on_message", "on_error", "on_response" },
  invalid = { "on_message" },
}

---The metatable of a table that grows a branch wherever it is read.
local TREE = {}
---The key at which a branch has its rules.
local RULES = 0
function TREE.__index(tree, key)
  tree[key] = setmetatable({ [RULES] = false }, TREE)
  return tree[key]
end

---The rules that bind something. They may be narrowed by a condition that some of them are confined to.
---@class BoundRules
---@field [integer] function
---@field requirements Requirement[] of each
---@field condition? Condition
---@field by_value? table<any, BoundRules> what is left for each value of that

---@class RuleIndex
---@field by_id table<string, Requirement>
---@field methods table<string, true> those that some rule is confined to
---@field members string[] likewise
---@field parts table<string, true> those that some rule looks at
---@field settings table<string, number> their defaults
---@field by_hook table<string, Requirement[]>
---@field built_in? RuleIndex if this one has only the rules of the user's files
---@field found table what `binding` has returned
local RuleIndex = {}
RuleIndex.__index = RuleIndex

---By the last requirement of a list, since the user's are added to the built-in ones for each job.
---@type table<Requirement, RuleIndex>
local indexed = setmetatable({}, { __mode = "k" })

---@param self RuleIndex
---@param requirement Requirement
local function add(self, requirement)
  self.by_id[requirement.id] = requirement
  self.settings = requirement.settings and values.merge(self.settings, requirement.settings) or self.settings
  for hook in pairs(requirement.rules) do
    self.by_hook[hook] = self.by_hook[hook] or {}
    table.insert(self.by_hook[hook], requirement)
  end
  for _, method in ipairs(requirement.methods or {}) do
    self.methods[method] = true
  end
  for _, part in ipairs(requirement.parts or {}) do
    -- The walks of the shapes are kept by this table, so it is replaced only for a new part.
    self.parts = self.parts[part] and self.parts or values.merge(self.parts, { [part] = true })
  end
  for _, member in ipairs(requirement.members or {}) do
    self.members[#self.members + 1] = not values.has(self.members, member) and member or nil
  end
end

---@param requirements Requirement[] the built-in ones first
---@param last? integer how many of them to take, if not all
---@return RuleIndex
function RuleIndex.of(requirements, last)
  last = last or #requirements
  local key = requirements[last] or requirements
  if not indexed[key] then
    local first = last + 1
    while requirements[first - 1] and requirements[first - 1].file do
      first = first - 1
    end
    local built_in = first <= last and RuleIndex.of(requirements, first - 1) or nil
    local base = built_in or { methods = {}, members = {}, parts = {}, settings = {} }
    local self = setmetatable({
      built_in = built_in,
      by_id = values.merge(base.by_id),
      by_hook = {},
      methods = values.merge(base.methods),
      members = values.merge(base.members),
      parts = base.parts,
      settings = base.settings,
      found = setmetatable({}, TREE),
    }, RuleIndex)
    for i = built_in and first or 1, last do
      add(self, requirements[i])
    end
    indexed[key] = self
  end
  return indexed[key]
end

---HTTP+SSE can carry any legacy revision, so the revision does not tell which HTTP rules apply.
---@param requirement Requirement
---@param channel Channel
---@return boolean
local function binds_on(requirement, channel)
  local is_of_streamable_http = not requirement.transports[2]
    and not protocol.revision(requirement.revisions[1]).http_sse
  return values.has(requirement.transports, channel.transport)
    and not (channel.is_sse and is_of_streamable_http)
end

---@param requirement Requirement
---@param about RuleTarget
---@return boolean
local function concerns(requirement, about)
  local position, body = about.position, about.body or {}
  if position then
    return values.has(requirement.parts, position.name)
      and (not requirement.within or values.has(requirement.within, position.within))
  end
  for _, member in ipairs(requirement.members or {}) do
    if body[member] ~= nil then
      return true
    end
  end
  local method = about.method or about.request and about.request.method
  return not (requirement.methods or requirement.members) or values.has(requirement.methods, method)
end

---@param rules BoundRules
---@param requirement Requirement
---@param rule function
local function bind(rules, requirement, rule)
  rules[#rules + 1], rules.requirements[#rules + 1] = rule, requirement
  rules.condition = rules.condition or values.get(confined.BY_RULE[rule], "condition")
end

---@param rules BoundRules
---@param value any that their condition gave
---@return BoundRules
function RuleIndex.narrow(rules, value)
  local left = { requirements = {}, by_value = {} }
  for i, rule in ipairs(rules) do
    local confinement = confined.BY_RULE[rule]
    if not confinement or confinement.condition ~= rules.condition then
      bind(left, rules.requirements[i], rule)
    elseif confined.applies(confinement, value) then
      bind(left, rules.requirements[i], confinement.rule)
    end
  end
  rules.by_value[value] = left
  return left
end

---@param self RuleIndex
---@param hooks string[]
---@param role Role
---@param is_subject boolean
---@param about RuleTarget
---@param found BoundRules gets them
local function find(self, hooks, role, is_subject, about, found)
  for _, hook in ipairs(hooks) do
    for _, requirement in ipairs(self.by_hook[hook] or {}) do
      if
        (hook == "on_peer_message" or concerns(requirement, about))
        and values.has(requirement.roles, role)
        and values.has(requirement.revisions, about.revision)
        and binds_on(requirement, about.channel)
        -- The harness keeps to the specification, and not to every profile's taste.
        and (is_subject or not (requirement.profile or requirement.file or requirement.subject_only))
      then
        bind(found, requirement, requirement.rules[hook])
      end
    end
  end
end

---@param hook_or_kind string a hook, or the kind of a message
---@param role Role
---@param is_subject boolean
---@param about RuleTarget
---@return BoundRules
function RuleIndex:binding(hook_or_kind, role, is_subject, about)
  local channel = about.channel
  local branch =
    self.found[hook_or_kind][role][is_subject][about.revision][channel.is_sse or channel.transport]
  if about.position then
    branch = branch[about.position]
  elseif hook_or_kind ~= "on_peer_message" then
    local method = about.method or about.request and about.request.method
    local body, members = about.body, self.members
    branch = self.methods[method] and branch[method] or branch
    for i = 1, body and #members or 0 do
      branch = body[members[i]] ~= nil and branch[i] or branch
    end
  end
  if not branch[RULES] then
    branch[RULES] = { requirements = {}, by_value = {} }
    local earlier = self.built_in and self.built_in:binding(hook_or_kind, role, is_subject, about) or {}
    for i, rule in ipairs(earlier) do
      bind(branch[RULES], earlier.requirements[i], rule)
    end
    find(self, HOOKS_OF[hook_or_kind] or { hook_or_kind }, role, is_subject, about, branch[RULES])
  end
  return branch[RULES]
end

return RuleIndex
