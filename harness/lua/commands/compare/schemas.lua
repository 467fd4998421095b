-- The changes to a tool's inputSchema or outputSchema. Input may only widen, and output only narrow.
local Redactor = require("harness.lua.trace.redactor")
local Translation = require("harness.lua.commands.compare.translation")
local extra_properties = require("harness.lua.commands.compare.properties")
local inclusion = require("harness.lua.commands.compare.inclusion")
local json = require("native.json")
local subschemas = require("harness.lua.core.subschemas")
local values = require("harness.lua.core.values")
local wording = require("harness.lua.commands.compare.wording")

local DIRECTIONS = {
  inputSchema = {
    breaking = "input is no longer accepted: ",
    undecided = "cannot tell whether all input is still accepted: ",
    required = "%s is now required",
    other = "the property %s is no longer declared, and can be refused",
    dropped = "the property %s is no longer declared, so it may be ignored",
  },
  outputSchema = {
    breaking = "output is no longer promised: ",
    undecided = "cannot tell whether all output is still promised: ",
    required = "%s may now be absent",
    other = "the property %s is new, and the old schema rules it out",
    dropped = "the property %s is no longer declared, so it may hold anything",
  },
}

local ANNOTATIONS =
  { "$comment", "default", "deprecated", "description", "examples", "readOnly", "title", "writeOnly" }
local UNORDERED = { enum = true, required = true, type = true }

---A difference in the text of two schemas, whatever it does to their meaning.
---@class SchemaEdit: Change
---@field constrains boolean

---@param keyword string
---@param value any
---@return any value without the schemas in it, and in a fixed order if that means nothing
local function own_part(keyword, value)
  if UNORDERED[keyword] and json.type(value) == "array" then
    local set = {}
    for _, item in ipairs(value) do
      set[json.encode(item)] = true
    end
    return set
  end
  local how, is_list = subschemas.KEYWORDS[keyword], json.type(value) == "array"
  local held = (is_list or how == "named" and values.is_object(value)) and value or { value }
  local holds_only_schemas = how ~= nil and not (is_list and value[1] == nil)
  for _, member in pairs(how and held or {}) do
    holds_only_schemas = holds_only_schemas and subschemas.is_schema(member)
  end
  return holds_only_schemas and {} or { value }
end

---@param old any
---@param new any
---@param place Subschema either of the two
---@param edits SchemaEdit[]
---@return SchemaEdit[] edits
local function find_edits(old, new, place, edits)
  local function add(pointer, label, before, after, constrains)
    local message = wording(label, before, after)
    edits[#edits + 1] =
      { pointer = pointer, message = message, old = before, new = after, constrains = constrains }
  end
  if not (values.is_object(old) and values.is_object(new)) then
    local label = place.keyword == "properties" and "property " .. values.show(place.key) or place.keyword
    if not values.same(old, new) then
      add(place.pointer, label or "schema", old, new, true)
    end
    return edits
  end
  for _, keyword in ipairs(values.keys(values.merge(old, new))) do
    local before, after = old[keyword], new[keyword]
    if not values.same(own_part(keyword, before), own_part(keyword, after)) then
      local pointer = place.pointer .. subschemas.token(keyword)
      add(pointer, values.clip(keyword), before, after, Translation.constrains(keyword))
    end
  end
  local children = {}
  for side, schema in ipairs({ old, new }) do
    for _, child in ipairs(subschemas.of(schema, place.pointer)) do
      children[child.pointer] =
        values.merge(children[child.pointer], { place = child, [side] = child.schema })
    end
  end
  for _, pointer in ipairs(values.keys(children)) do
    find_edits(children[pointer][1], children[pointer][2], children[pointer].place, edits)
  end
  return edits
end

---@param breach Breach
---@param words table<string, string>
---@param old any
---@param new any
---@return Change
local function change_of(breach, words, old, new)
  local before, after = subschemas.at(old, breach.pointer), subschemas.at(new, breach.pointer)
  local class = breach.example ~= nil and "breaking" or "undecided"
  local is_masked = Redactor.has_mask(json.encode({ before = before, after = after }))
  local what = breach.name and (words[breach.keyword] or words.other):format(values.show(breach.name))
    or not values.same(before, after) and wording(breach.keyword, before, after)
    or is_masked and breach.keyword .. " holds a masked value, which only --keep-secrets records"
    or breach.keyword .. " is met by other values than before"
  return { class = class, pointer = breach.pointer, message = words[class] .. what, example = breach.example }
end

---@param member "inputSchema"|"outputSchema"
---@param old any
---@param new any
---@return Change[] changes with pointers into the schema
return function(member, old, new)
  local is_masked = Redactor.has_mask(json.encode(old))
  if values.same(old, new) and not is_masked then
    return {}
  end
  local edits = find_edits(old, new, { schema = new, pointer = "" }, {})
  local telling = values.filter(edits, function(edit)
    return edit.constrains or not values.has(ANNOTATIONS, edit.pointer:match("[^/]*$"))
  end)
  local words, is_input = DIRECTIONS[member], member == "inputSchema"
  -- A schema need not be understood to know that a new description does no harm.
  local found = not (telling[1] or is_masked) and { breaches = {}, extra = {} }
    or is_input and inclusion(old, new, "object")
    or inclusion(new, old)
  local changes, told, named = {}, {}, {}
  local function tell(change)
    local key = change.pointer .. " " .. change.message
    changes[#changes + 1], told[key], told[change.pointer] = not told[key] and change or nil, true, true
  end

  if found.unreadable and telling[1] then
    local message = words.undecided .. "a schema cannot be read: " .. values.clip(found.unreadable)
    tell({ class = "undecided", pointer = "", message = message })
  end
  for _, breach in ipairs(found.breaches) do
    tell(change_of(breach, words, old, new))
    named[breach.name or false] = true
  end
  -- Dropping a property does not stop a caller from sending it, nor show that the server never will.
  local dropped = is_input and extra_properties(new, old) or not found.is_strict and found.extra or {}
  for _, property in ipairs(dropped) do
    local message = words.dropped:format(values.show(property.name))
    if not named[property.name] then
      tell({ class = "undecided", pointer = property.pointer, message = message })
    end
    told[property.pointer] = true
  end

  local is_compatible, added = found.is_strict and not changes[1], {}
  for _, property in ipairs(is_input and found.extra or extra_properties(old, new)) do
    added[property.pointer] = true
  end
  for _, edit in ipairs(edits) do
    edit.class = added[edit.pointer] and "added"
      or is_compatible and edit.constrains and "compatible"
      or "changed"
    edit.constrains = nil
    changes[#changes + 1] = not told[edit.pointer] and edit or nil
  end
  return changes
end
