-- What requirement and scenario files have in common: their environment, and the fields that say
-- where a declaration applies.
local errors = require("harness.lua.core.errors")
local host = require("native.host")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local declaration = {}

---The version of the catalogue in the first release.
declaration.FIRST_RELEASE = 2

---@class Applicability
---@field role? SubjectRole|"both" of which the last is the client and the server
---@field since? string the first revision
---@field through? string the last revision
---@field transport? "http"|"stdio"
---@field needs? string[] features that the subject has to claim
---@field added? integer the version of the catalogue that it came in, if not FIRST_RELEASE

local APPLICABILITY = {
  role = "string",
  since = "string",
  through = "string",
  transport = "string",
  needs = "table",
  added = "number",
}

---@param ok any
---@param format string
---@param ... any
function declaration.demand(ok, format, ...)
  if not ok then
    error(format:format(...), 0)
  end
end
local demand = declaration.demand

local ROLES = { client = true, server = true, gateway = true, both = true }
local TRANSPORTS = { http = true, stdio = true }
local UNKNOWN_REVISION = "%s is one of " .. table.concat(protocol.REVISIONS, ", ")

---@param declared Applicability
function declaration.check_applicability(declared)
  local since, through = declared.since, declared.through
  demand(ROLES[declared.role or "both"], 'role is "client", "server", "both" or "gateway"')
  demand(TRANSPORTS[declared.transport or "http"], 'transport is "http" or "stdio"')
  demand(not since or protocol.is_known(since), UNKNOWN_REVISION, "since")
  demand(not through or protocol.is_known(through), UNKNOWN_REVISION, "through")
  demand(not through or protocol.is_between(through, since), "since comes after through")
  for _, need in ipairs(declared.needs or {}) do
    demand(type(need) == "string", "needs is a list of feature names")
  end
end

---@param fields any
---@param types table<string, string> the Lua type of each field, beside those of Applicability
function declaration.check_fields(fields, types)
  demand(type(fields) == "table", "a declaration is a table")
  for key, value in pairs(fields) do
    local wanted = types[key] or APPLICABILITY[key]
    if not wanted then
      local known = table.concat(values.keys(values.merge(APPLICABILITY, types)), ", ")
      demand(false, "unknown field %s; there are %s", values.show(key), known)
    end
    demand(type(value) == wanted, "%s is a %s, not a %s", key, wanted, type(value))
  end
  declaration.check_applicability(fields)
end

---@param declared Applicability
---@return SubjectRole[]
function declaration.roles(declared)
  return (declared.role or "both") == "both" and { "client", "server" } or { declared.role }
end

---@param declared Applicability
---@return string[] revisions newest first
function declaration.revisions(declared)
  return values.filter(protocol.REVISIONS, function(revision)
    return protocol.is_between(revision, declared.since, declared.through)
  end)
end

---@param declared Applicability
---@return string[]
function declaration.transports(declared)
  return declared.transport and { declared.transport } or { "http", "stdio" }
end

---@param declarations { needs?: string[] }[]
---@return table<string, true> features those that any of them needs
function declaration.needs(declarations)
  local features = {}
  for _, declared in ipairs(declarations) do
    for _, need in ipairs(declared.needs or {}) do
      features[need] = true
    end
  end
  return features
end

---Runs a file in an environment of its own.
---@param path string
---@param is_built_in boolean
---@param words table<string, any> its further globals, such as the declarations that it may make
---@return any returned
function declaration.run_file(path, is_built_in, words)
  local common = { json = json, values = values, protocol = protocol, META = protocol.META }
  -- Rules use these all the time, and would otherwise reach them through the metatable.
  common.type, common.pairs, common.ipairs, common.next, common.math = type, pairs, ipairs, next, math
  local environment = setmetatable(values.merge(common, words), { __index = _G })
  local chunk, problem
  if is_built_in then
    chunk = host.load(path, environment)
  else
    chunk, problem = loadfile(path, "t", environment)
  end
  if not chunk then
    errors.raise({ message = (errors.expand(assert(problem), path)) })
  end
  errors.add_script(path)
  return assert(chunk)()
end

return declaration
