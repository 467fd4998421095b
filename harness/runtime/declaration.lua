-- What requirement and scenario files have in common: their environment, and the fields that say
-- where a declaration applies.
local host = require("native.host")
local json = require("native.json")
local locate = require("harness.runtime.locate")
local protocol = require("peers.protocol")
local replies = require("peers.replies")
local values = require("harness.runtime.values")

local declaration = {}

---@class Reach
---@field role? Role|"both"
---@field since? string the first revision
---@field through? string the last revision
---@field transport? "http"|"stdio"
---@field needs? string[] features that the subject has to claim

local REACH = { role = "string", since = "string", through = "string", transport = "string", needs = "table" }

---@param ok any
---@param format string
---@param ... any
function declaration.demand(ok, format, ...)
  if not ok then
    error(format:format(...), 0)
  end
end
local demand = declaration.demand

local ROLES = { client = true, server = true, both = true }
local TRANSPORTS = { http = true, stdio = true }
local UNKNOWN_REVISION = "%s is one of " .. table.concat(protocol.REVISIONS, ", ")

---@param reach Reach
function declaration.check_reach(reach)
  local since, through = reach.since, reach.through
  demand(ROLES[reach.role or "both"], 'role is "client", "server" or "both"')
  demand(TRANSPORTS[reach.transport or "http"], 'transport is "http" or "stdio"')
  demand(not since or protocol.is_known(since), UNKNOWN_REVISION, "since")
  demand(not through or protocol.is_known(through), UNKNOWN_REVISION, "through")
  demand(not (since and through) or since <= through, "since comes after through")
  for _, need in ipairs(reach.needs or {}) do
    demand(type(need) == "string", "needs is a list of feature names")
  end
end

---@param fields any
---@param types table<string, string> the Lua type of each field, beside those of a Reach
function declaration.check_fields(fields, types)
  demand(type(fields) == "table", "a declaration is a table")
  for key, value in pairs(fields) do
    local wanted = types[key] or REACH[key]
    if not wanted then
      local known = table.concat(values.keys(values.merge(REACH, types)), ", ")
      demand(false, "unknown field %s; there are %s", values.show(key), known)
    end
    demand(type(value) == wanted, "%s is a %s, not a %s", key, wanted, type(value))
  end
  declaration.check_reach(fields)
end

---@param reach Reach
---@return Role[]
function declaration.roles(reach)
  return (reach.role or "both") == "both" and { "client", "server" } or { reach.role }
end

---@param reach Reach
---@return string[] revisions newest first
function declaration.revisions(reach)
  return values.filter(protocol.REVISIONS, function(revision)
    return revision >= (reach.since or revision) and revision <= (reach.through or revision)
  end)
end

---@param reach Reach
---@return string[]
function declaration.transports(reach)
  return reach.transport and { reach.transport } or { "http", "stdio" }
end

---@param reaches { needs?: string[] }[]
---@return table<string, true> features those that any of them needs
function declaration.needs(reaches)
  local features = {}
  for _, reach in ipairs(reaches) do
    for _, need in ipairs(reach.needs or {}) do
      features[need] = true
    end
  end
  return features
end

---Runs a file in an environment of its own.
---@param path string
---@param is_built_in boolean
---@param words table<string, function> the declarations that it may make
---@return any returned
function declaration.run_file(path, is_built_in, words)
  local common = { json = json, values = values, protocol = protocol, META = protocol.META }
  -- Rules use these all the time, and would otherwise reach them through the metatable.
  common.type, common.pairs, common.ipairs, common.next, common.math = type, pairs, ipairs, next, math
  local environment = setmetatable(values.merge(common, replies, words), { __index = _G })
  local chunk, problem
  if is_built_in then
    chunk = host.load(path, environment)
  else
    chunk, problem = loadfile(path, "t", environment)
  end
  if not chunk then
    locate.raise({ message = (locate.expand(assert(problem), path)) })
  end
  locate.add_script(path)
  return assert(chunk)()
end

return declaration
