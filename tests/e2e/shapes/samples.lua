-- Values made from a schema of the specification, and values that differ from them in one place.
local json = require("native.json")
local values = require("harness.lua.core.values")

local samples = {}

local PLAIN = { string = "text", integer = 1, number = 0.5, boolean = true, null = json.null }
local REPLACEMENTS = { json.null, true, 2, -1, 0.5, "other", json.array(), { 1 }, {}, { key = 0.5 } }

-- Each sample is the first, with one member in another of its forms, so that all forms occur.
local function objects(schema, of)
  local members = values.merge(schema.properties, { key = schema.additionalProperties })
  local first, forms = {}, {}
  for name, member in pairs(members) do
    forms[name] = of(member)
    first[name] = forms[name][1]
  end
  local all = { first }
  for _, name in ipairs(values.keys(forms)) do
    for i = 2, #forms[name] do
      all[#all + 1] = values.merge(first, { [name] = forms[name][i] })
    end
  end
  return all
end

-- Values with every optional member, which between them take every alternative.
function samples.of(schema, definitions)
  local function of(part)
    return samples.of(part, definitions)
  end
  local all = {}
  if schema == true then
    return { "text" }
  elseif schema["$ref"] then
    local name = schema["$ref"]:match("[^/]*$")
    return name == "JSONValue" and { "text" } or of(definitions[name])
  elseif schema.const or schema.enum then
    return schema.enum or { schema.const }
  elseif schema.allOf then
    for _, part in ipairs(schema.allOf) do
      all = values.merge(all, of(part)[1])
    end
    return { all }
  elseif schema.anyOf then
    for _, alternative in ipairs(schema.anyOf) do
      local forms = of(alternative)
      table.move(forms, 1, #forms, #all + 1, all)
    end
  elseif schema.type == "array" then
    for i, item in ipairs(of(schema.items)) do
      all[i] = { item }
    end
  elseif schema.type == "object" then
    return objects(schema, of)
  else
    for i, name in ipairs(type(schema.type) == "table" and schema.type or { schema.type or "string" }) do
      all[i] = PLAIN[name]
    end
  end
  return all
end

-- Changes `value` in place, calls `visit(pointer, change)`, and changes it back. A part that is in
-- `seen` has been through this at the same place.
function samples.mutate(value, seen, visit, pointer)
  for _, key in ipairs(type(value) == "table" and values.keys(value) or {}) do
    local kept, place = value[key], (pointer or "") .. "/" .. key
    local mark = place .. json.encode(kept) .. values.show(values.get(value, "type"))
    if not seen[mark] then
      seen[mark] = true
      if type(key) == "string" then
        value[key] = nil
        visit(place, "absent")
      end
      for _, replacement in ipairs(REPLACEMENTS) do
        value[key] = replacement
        visit(place, json.encode(replacement))
      end
      value[key] = kept
      samples.mutate(kept, seen, visit, place)
    end
  end
end

return samples
