-- Finds the properties that one schema declares, at some place in a value, and that another does not
-- mention there, however the two are laid out.
local subschemas = require("harness.lua.core.subschemas")
local values = require("harness.lua.core.values")

local MOST_PLACES = 20000

---The keywords whose schemas apply to the value itself, and those for its items and unnamed members.
local GROUPS = { items = "items", prefixItems = "items", additionalItems = "items" }
GROUPS.additionalProperties, GROUPS.patternProperties, GROUPS.unevaluatedProperties =
  "others", "others", "others"
for word in ("allOf anyOf oneOf not if then else dependentSchemas dependencies"):gmatch("%S+") do
  GROUPS[word] = "itself"
end

---What some schemas say of the value that they apply to.
---@class Layout
---@field properties table<string, Subschema[]>
---@field mentioned table<string, true>
---@field items Subschema[]
---@field others Subschema[]
---@field lists_properties? boolean
---@field invites_others? boolean

---@param root any
---@param places Subschema[]
---@return Layout
local function layout_of(root, places)
  local layout = { properties = {}, mentioned = {}, items = {}, others = {}, itself = values.merge(places) }
  local seen = {}
  for _, place in ipairs(layout.itself) do
    local schema = not seen[place.schema] and values.object(place.schema) or {}
    seen[place.schema] = true
    layout.itself[#layout.itself + 1] = subschemas.resolve(root, schema["$ref"])
    layout.lists_properties = layout.lists_properties or schema.properties ~= nil
    layout.invites_others = layout.invites_others or schema.propertyNames ~= nil
    for _, child in ipairs(subschemas.of(schema, place.pointer)) do
      if child.keyword == "properties" then
        layout.properties[child.key], layout.mentioned[child.key] = layout.properties[child.key] or {}, true
      end
      table.insert(
        child.keyword == "properties" and layout.properties[child.key] or layout[GROUPS[child.keyword]] or {},
        child
      )
      layout.invites_others = layout.invites_others
        or GROUPS[child.keyword] == "others" and child.schema ~= false
    end
    local dependent =
      values.merge(values.object(schema.dependencies), values.object(schema.dependentRequired))
    for _, names in pairs(values.merge(dependent, { schema.required, values.keys(dependent) })) do
      for _, name in ipairs(values.array(names)) do
        layout.mentioned[name] = true
      end
    end
  end
  return layout
end

---@class ExtraProperty
---@field name string
---@field pointer string in the schema that declares it

---An object whose schema lists its properties, and is silent about others, is taken to have no others.
---@param root any
---@param other_root any
---@return ExtraProperty[] extra those that only the other declares, where the first lists its own
---@return table<table, table<string, true>> unused by subschema of the first, those that its values lack so
return function(root, other_root)
  local extra, unused, seen, found = {}, {}, {}, {}
  local pending = { { { { schema = root, pointer = "" } }, { { schema = other_root, pointer = "" } } } }
  local function visit_later(places, other_places)
    local pointers = {}
    for i, list in ipairs({ places, other_places }) do
      for _, place in ipairs(list) do
        pointers[#pointers + 1] = i .. place.pointer
      end
    end
    table.sort(pointers)
    local key = table.concat(pointers, "\0")
    local is_due = places[1] and not seen[key] and #pending < MOST_PLACES
    pending[#pending + 1], seen[key] = is_due and { places, other_places } or nil, true
  end
  for place, pair in ipairs(pending) do
    local own, other, names = layout_of(root, pair[1]), layout_of(other_root, pair[2]), {}
    for _, name in ipairs((own.lists_properties or place == 1) and values.keys(other.properties) or {}) do
      local pointer = other.properties[name][1].pointer
      if not own.mentioned[name] then
        extra[#extra + 1], found[pointer] =
          not found[pointer] and { name = name, pointer = pointer } or nil, true
        names[name] = not own.invites_others or nil
      end
    end
    -- A schema that applies at several places keeps only what is true at them all.
    for _, holder in ipairs(pair[1]) do
      local kept = {}
      for name in pairs(unused[holder.schema] or names) do
        kept[name] = names[name]
      end
      unused[holder.schema] = kept
    end
    for _, name in ipairs(values.keys(own.properties)) do
      visit_later(own.properties[name], other.properties[name] or {})
    end
    visit_later(own.items, other.items)
    visit_later(own.others, other.others)
  end
  return extra, unused
end
