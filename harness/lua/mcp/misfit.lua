-- How a tool's arguments fail to fit its inputSchema.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local schema = require("native.schema")
local values = require("harness.lua.core.values")

local SPECIAL_NUMBERS = { inf = true, infinity = true, nan = true, null = true, none = true }

local compiled = values.once_for_each(schema.compile)

---@param source table
---@param pointer string
---@return any schema of the member there, if `properties` alone lead to it
local function member_at(source, pointer)
  local found = source
  for token in pointer:gmatch("/([^/]*)") do
    found = values.get(found, "properties", (token:gsub("~1", "/"):gsub("~0", "~")))
  end
  return found
end

---@param source table
---@param problem SchemaProblem
---@return boolean whether a server could mend it, by a conversion or a default
local function is_convertible(source, problem)
  local member, kind, words = member_at(source, problem.pointer), json.type(problem.observed), problem.words
  local is_container = kind == "object" or kind == "array"
  if problem.observed == nil then
    return values.get(member, "default") ~= nil
  elseif problem.observed == json.null and words:find("^of type") then
    -- Taken for absent, it would still be wrong if it is required.
    local parent, name = problem.pointer:match("^(.*)/([^/]*)$")
    local is_required = parent and values.has(values.get(member_at(source, parent), "required"), name)
    return not is_required or values.get(member, "default") ~= nil
  elseif words:find("^of type") then
    local wants_container = words:find('^of type "array"') or words:find('^of type "object"')
    local wants_number = words:find('^of type "integer"') or words:find('^of type "number"')
    local is_word = kind == "string"
      and problem.observed:find("^%a+$")
      and not SPECIAL_NUMBERS[problem.observed:lower()]
    return not (
      is_container
      or wants_container and (kind == "number" or kind == "boolean")
      or wants_number and is_word
    )
  elseif is_container and member and words:find("^in one of the forms") then
    -- If some alternative takes such a container, the fault lies inside and is not known.
    local text = json.encode(member)
    return (text:find(tostring(kind), 1, true) or text:find("$ref", 1, true)) ~= nil
  end
  return true
end

---@param source any
---@param arguments table
---@param revision string
---@return string? words for the first thing that is wrong; nil if they fit, or that is not known
---@return boolean? is_convertible
return function(source, arguments, revision)
  if not values.is_object(source) then
    return nil
  end
  local answer, problem = compiled(source):validate(arguments)
  if answer ~= "invalid" or not problem then
    return nil
  end
  local is_moot = not protocol.revision(revision).default_dialect
    and schema.compile(source, "draft-07"):validate(arguments) ~= "invalid"
  local words = ("arguments%s %s, which has to be %s"):format(
    problem.pointer,
    values.show(problem.observed, 80),
    problem.words
  )
  return values.clip(words), is_moot or is_convertible(source, problem)
end
