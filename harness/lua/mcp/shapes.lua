-- The shapes of messages, by revision. A method names the shape of its params, and "METHOD result" that
-- of its result. Each is compiled when it is first needed.
local notation = require("harness.lua.mcp.shapes.notation")
local protocol = require("harness.lua.mcp.protocol")
local schema = require("native.schema")
local values = require("harness.lua.core.values")
local walker = require("harness.lua.mcp.shapes.walker")

---Each gives its shape back in the revisions that it names, and nil in the others.
---@class ShapeEra
---@field since fun(first: string, shape?: Shape): any
---@field only fun(revision: string, shape?: Shape): any
---@field modern fun(shape?: Shape): any
---@field legacy fun(shape?: Shape): any

local PARTS = { "common", "offerings", "input", "tasks" }

local shapes = {}

---@class RevisionShapes
---@field named table<string, Shape>
---@field compiled table<string, Validator>
---@field walks table<table, table<string, PartWalk|false>> by the parts that are wanted

---@type table<string, RevisionShapes>
local by_revision = {}

---@param revision string
---@return table<string, Shape>
local function define(revision)
  ---@type ShapeEra
  local era = {
    since = function(first, shape)
      return protocol.is_between(revision, first) and shape or nil
    end,
    only = function(one, shape)
      return revision == one and shape or nil
    end,
    modern = function(shape)
      return protocol.is_modern(revision) and shape or nil
    end,
    legacy = function(shape)
      return not protocol.is_modern(revision) and shape or nil
    end,
  }
  local named = {}
  for _, part in ipairs(PARTS) do
    named = values.merge(named, require("harness.lua.mcp.shapes." .. part)(era))
  end
  return named
end

---@param revision string
---@return RevisionShapes
local function of_revision(revision)
  if not by_revision[revision] then
    by_revision[revision] =
      { named = define(revision), compiled = {}, walks = setmetatable({}, { __mode = "k" }) }
  end
  return by_revision[revision]
end

---@param revision string
---@param name string
---@return table? schema a JSON Schema without references; nil if the revision has no such shape
function shapes.schema(revision, name)
  local named = of_revision(revision).named
  return named[name] and notation.to_schema(name, named)
end

---@param revision string
---@param name string
---@return Validator? validator nil if the revision has no such shape
function shapes.find(revision, name)
  local validator = of_revision(revision).compiled[name]
  local source = not validator and shapes.schema(revision, name)
  if source then
    validator = schema.compile(source)
    by_revision[revision].compiled[name] = validator
  end
  return validator
end

---@param revision string
---@param name string
---@param wanted table<string, true> the names of the parts to find; the same table each time
---@return PartWalk? walk nil if the shape has none. An unknown one still has its _meta
function shapes.walk(revision, name, wanted)
  local known = of_revision(revision)
  local walks = known.walks[wanted] or {}
  known.walks[wanted], name = walks, known.named[name] and name or "WithMeta"
  if walks[name] == nil then
    walks[name] = walker.new(name, known.named, wanted) or false
  end
  return walks[name] or nil
end

return shapes
