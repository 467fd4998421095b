-- The shapes of messages, by revision. A method names the shape of its params, and "METHOD result" that
-- of its result. Each is compiled when it is first needed.
local notation = require("harness.lua.mcp.shapes.notation")
local protocol = require("harness.lua.mcp.protocol")
local schema = require("native.schema")
local values = require("harness.lua.core.values")

---Each gives its shape back in the revisions that it names, and nil in the others.
---@class ShapeEra
---@field since fun(first: string, shape?: Shape): any
---@field only fun(revision: string, shape?: Shape): any
---@field modern fun(shape?: Shape): any
---@field legacy fun(shape?: Shape): any

local PARTS = { "common", "offerings", "input", "tasks" }

local shapes = {}

---@type table<string, { named: table<string, Shape>, compiled: table<string, Validator> }>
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
---@param name string
---@return table? schema a JSON Schema without references; nil if the revision has no such shape
function shapes.schema(revision, name)
  by_revision[revision] = by_revision[revision] or { named = define(revision), compiled = {} }
  local named = by_revision[revision].named
  return named[name] and notation.to_schema(name, named)
end

---@param revision string
---@param name string
---@return Validator? validator nil if the revision has no such shape
function shapes.find(revision, name)
  local validator = values.get(by_revision, revision, "compiled", name)
  local source = not validator and shapes.schema(revision, name)
  if source then
    validator = schema.compile(source)
    by_revision[revision].compiled[name] = validator
  end
  return validator
end

return shapes
