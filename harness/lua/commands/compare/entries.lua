-- The changes to one tool, prompt, resource or template, and to a server's capabilities.
local compare_schemas = require("harness.lua.commands.compare.schemas")
local subschemas = require("harness.lua.core.subschemas")
local values = require("harness.lua.core.values")
local wording = require("harness.lua.commands.compare.wording")

local get, token = values.get, subschemas.token

local entries = {}

---Lists each difference between two values, going into objects.
---@param changes Change[]
---@param pointer string
---@param old any
---@param new any
---@param class_of? fun(old: any, new: any): Class by default they are only "changed"
local function add_differences(changes, pointer, old, new, class_of)
  if values.is_object(old) and values.is_object(new) then
    for _, key in ipairs(values.keys(values.merge(old, new))) do
      add_differences(changes, pointer .. token(key), old[key], new[key], class_of)
    end
  elseif not values.same(old, new) then
    local message = wording(values.clip(pointer:match("[^/]*$")), old, new)
    local class = class_of and class_of(old, new) or "changed"
    changes[#changes + 1] = { class = class, pointer = pointer, message = message, old = old, new = new }
  end
end

---@alias MemberComparer fun(changes: Change[], member: string, old: any, new: any)

---@type MemberComparer
local function compare_schema(changes, member, old, new)
  if member == "outputSchema" and old ~= nil and new == nil then
    local message = "output is no longer promised: outputSchema removed"
    changes[#changes + 1] = { class = "breaking", pointer = token(member), message = message, old = old }
  elseif member == "outputSchema" and old == nil then
    add_differences(changes, token(member), old, new, function()
      return "added"
    end)
  else
    for _, change in ipairs(compare_schemas(member, old == nil and {} or old, new == nil and {} or new)) do
      change.pointer = token(member) .. change.pointer
      changes[#changes + 1] = change
    end
  end
end

---@type MemberComparer
local function compare_execution(changes, member, old, new)
  local before, after = get(old, "taskSupport") or "forbidden", get(new, "taskSupport") or "forbidden"
  add_differences(changes, token(member) .. "/taskSupport", before, after, function()
    return after == "optional" and "compatible" or "breaking"
  end)
  local rest = { taskSupport = true }
  add_differences(
    changes,
    token(member),
    values.merge(values.object(old), rest),
    values.merge(values.object(new), rest)
  )
end

---@param arguments any
---@return table<string, table> definitions
---@return table<string, integer> positions
local function by_name(arguments)
  local definitions, positions = {}, {}
  for position, argument in ipairs(values.array(arguments)) do
    local name = tostring(get(argument, "name"))
    definitions[name], positions[name] = values.object(argument), position
  end
  return definitions, positions
end

---@type MemberComparer
local function compare_arguments(changes, member, old, new)
  local before, old_positions = by_name(old)
  local after, positions = by_name(new)
  local least = {}
  for name, argument in pairs(before) do
    least[name] = argument.required == true and "a" or nil
  end
  for _, name in ipairs(values.keys(values.merge(before, after))) do
    local was, is, pointer =
      before[name], after[name], token(member) .. token(positions[name] or old_positions[name])
    local function add(class, words, example)
      local message = words:format(values.show(name))
      changes[#changes + 1] = { class = class, pointer = pointer, message = message, example = example }
    end
    if not is then
      add("undecided", "the argument %s is no longer declared, so it may be refused or ignored")
    elseif is.required == true and not least[name] then
      add("breaking", "input is no longer accepted: %s is now required", least)
    elseif not was then
      add("added", "optional argument %s added")
    elseif least[name] and is.required ~= true then
      add("compatible", "%s is no longer required")
    end
    if was and is then
      add_differences(
        changes,
        pointer,
        values.merge(was, { required = true }),
        values.merge(is, { required = true })
      )
    end
  end
end

---@type MemberComparer
local function compare_media_type(changes, member, old, new)
  add_differences(changes, token(member), old, new, function()
    return old == nil and "added" or new == nil and "undecided" or "breaking"
  end)
end

---By listing, the members whose changes can break a client.
---@type table<string, table<string, MemberComparer>>
local COMPARERS = {
  tools = { inputSchema = compare_schema, outputSchema = compare_schema, execution = compare_execution },
  prompts = { arguments = compare_arguments },
  resources = { mimeType = compare_media_type },
  resourceTemplates = { mimeType = compare_media_type },
}

---@param listing Listing
---@param old table
---@param new table
---@return Change[]
function entries.compare(listing, old, new)
  local changes = {}
  for _, member in ipairs(values.keys(values.merge(old, new))) do
    local compare = COMPARERS[listing.member][member]
    if compare then
      compare(changes, member, old[member], new[member])
    else
      add_differences(changes, token(member), old[member], new[member])
    end
  end
  return changes
end

---A capability is there unless it is absent or false. What an extension's settings mean is not known.
---@param old any
---@param new any
---@return Change[]
function entries.compare_capabilities(old, new)
  local changes = {}
  add_differences(changes, "", old, new, function(before, after)
    return not before and (after and "added" or "changed") or not after and "breaking" or "undecided"
  end)
  for _, change in ipairs(changes) do
    -- Some SDKs write these with nothing in them.
    local is_holder = change.pointer == "/experimental" or change.pointer == "/extensions"
    change.class = is_holder and values.same(change.old, {}) and "changed" or change.class
    change.name, change.pointer = change.pointer:sub(2):gsub("/", "."):gsub("~1", "/"):gsub("~0", "~"), nil
  end
  return changes
end

return entries
