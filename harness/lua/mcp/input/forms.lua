-- The flat schemas of form elicitations.
local compile = require("native.schema").compile
local json = require("native.json")
local values = require("harness.lua.core.values")

local get = values.get

local forms = {}

local SAMPLES = { string = "sparrow", boolean = true, number = 1, integer = 1 }

---@param schema any
---@return table<string, any>
function forms.fields(schema)
  return values.object(get(schema, "properties"))
end

---@param field any
---@return string? kind its primitive type or its style of choice; nil if a form can have no such field
function forms.kind_of(field)
  local declared = get(field, "type")
  if declared == "array" then
    return get(field, "items", "enum") and "multiple choice"
      or get(field, "items", "anyOf") and "titled multiple choice"
      or nil
  elseif declared == "string" and field.enum then
    return field.enumNames and "choice with enumNames" or "choice"
  elseif declared == "string" and field.oneOf then
    return "titled choice"
  end
  return SAMPLES[declared] and declared
end

---@param field any
---@return any
local function plausible(field)
  if get(field, "type") == "array" then
    return json.array({ plausible(field.items) })
  end
  return get(field, "enum", 1)
    or get(field, "oneOf", 1, "const")
    or get(field, "anyOf", 1, "const")
    or SAMPLES[get(field, "type")]
end

---@param schema any
---@return table content
function forms.defaults(schema)
  local content = {}
  for name, field in pairs(forms.fields(schema)) do
    content[name] = get(field, "default")
  end
  return content
end

---@param schema any
---@return table content with the default or a plausible value for each field
function forms.fill(schema)
  local content = {}
  for name, field in pairs(forms.fields(schema)) do
    content[name] = plausible(field)
  end
  return values.merge(content, forms.defaults(schema))
end

---@param schema any
---@param mark integer what each wrong value is made of, so that it can be found again
---@return table<string, table> contents that break the schema in one way each, by that way in words
function forms.misfits(schema, mark)
  local text, all = tostring(mark), {}
  local wrong = { string = mark, boolean = text, integer = mark + 0.5, array = { text } }
  for _, name in ipairs(values.keys(forms.fields(schema))) do
    local field = schema.properties[name]
    local kind = forms.kind_of(field)
    local value = kind and (field.type == "string" and kind ~= "string" and text or wrong[field.type])
    if value then
      all[("%s for a %s"):format(values.show(value), kind)] =
        values.merge(forms.fill(schema), { [name] = value })
    end
  end
  local required = values.array(get(schema, "required"))
  if type(required[#required]) == "string" then
    local content = forms.fill(schema)
    all["an answer without its last required field"], content[required[#required]] = content, nil
  end
  return all
end

---@param schema any
---@param content any
---@return boolean
function forms.fits(schema, content)
  return compile(schema):validate(content) ~= "invalid"
end

return forms
