-- How the two sides write and apply JSON Schema.
local schema = require("native.schema")
local schemas = require("requirements.lib.schemas")

local get = values.get
local DIALECT, DUTY = "*/basic/index#schema-dialect/", "*/basic/index#implementation-requirements/"
local WITH_SCHEMAS = { "Tool", "elicitation/create" }
local ON_A_SERVER = "A server is judged through the fixture test_schema_validation."

---@class FoundSchema
---@field member string
---@field tool? table
---@field source any
---@field soundness? SchemaAnswer absent if it is no object
---@field problem? SchemaProblem why it is not sound
---@field loose_reference? SchemaProblem

---@param found FoundSchema[]
---@param member string
---@param holder table
---@param tool? table
local function add(found, member, holder, tool)
  local entry = { member = member, tool = tool, source = holder[member] }
  if values.is_object(entry.source) then
    local validator <close> = schema.compile(entry.source)
    entry.soundness, entry.problem = validator:soundness()
    entry.loose_reference = validator:loose_reference()
  end
  found[#found + 1] = entry
end

---@type fun(holder: table): FoundSchema[] those of a tool, or of a form
local schemas_in = values.once_in_a_row(function(holder)
  local found = {}
  if holder.requestedSchema ~= nil then
    add(found, "requestedSchema", holder)
  elseif holder.name ~= nil then
    add(found, "inputSchema", holder, holder)
    if holder.outputSchema ~= nil then
      add(found, "outputSchema", holder, holder)
    end
  end
  return found
end)

---@param found FoundSchema
---@return string
local function name_of(found)
  return (found.tool and values.show(found.tool.name, 80) .. " " or "") .. found.member
end

---@param rule fun(check: Check, found: FoundSchema)
---@return fun(check: Check, holder: table)
local function on_each_schema(rule)
  return function(check, holder)
    for _, found in ipairs(schemas_in(holder)) do
      rule(check, found)
    end
  end
end

requirement "schema:definition:valid" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { "*/basic/index#schema-validation/1", "*/server/tools#tool/1" },
  parts = WITH_SCHEMAS,
  summary = "The schemas of tools and forms are objects, and valid in their dialect.",
  partial = "Schemas in a dialect other than 2020-12 or draft 7.",
  reading = "Without $schema the dialect is 2020-12.",
  trigger = "a server that lists a tool, or asks for a form",
  on_part = on_each_schema(function(check, found)
    if found.soundness then
      schemas.report(check, found.problem and name_of(found) or "", found.soundness, found.problem)
    else
      check:value(false, name_of(found) .. " to be an object", name_of(found), found.source)
    end
  end),
}

requirement "schema:definition:references-resolve" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  page = "server/tools#tool",
  parts = WITH_SCHEMAS,
  summary = "A reference into a schema's own document leads to a schema.",
  trigger = "a server that lists a tool",
  on_part = on_each_schema(function(check, found)
    if found.soundness == "valid" then
      local problem = found.loose_reference
      schemas.report(check, problem and name_of(found) or "", problem and "invalid" or "valid", problem)
    end
  end),
}

requirement "schema:dialect:recommended" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  statements = { DIALECT .. 3 },
  parts = WITH_SCHEMAS,
  summary = "Schemas are in JSON Schema 2020-12.",
  trigger = "a server that lists a tool, or asks for a form",
  on_part = on_each_schema(function(check, found)
    local named = get(found.source, "$schema")
    local is_recommended = type(named) ~= "string"
      or named:find("^https?://json%-schema%.org/draft/2020%-12/schema#?$")
    local label = is_recommended and "" or name_of(found) .. "/$schema"
    check:value(is_recommended, "no $schema, or that of 2020-12", label, named)
  end),
}

requirement "schema:definition:client:valid" {
  added = 3,
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  statements = { "*/basic/index#schema-validation/1", DIALECT .. 3 },
  summary = "A client's schemas are valid, and in JSON Schema 2020-12.",
  unobservable = "No message of a client has a schema.",
}

requirement "schema:definition:preserved" {
  level = "MUST",
  role = "both",
  since = "2025-11-25",
  page = "basic/index#implementation-requirements",
  summary = "A tool's schema keeps its 2020-12 keywords on the way from one application to the other.",
  reading = "An implementation that drops keywords of 2020-12 does not support that dialect.",
}

requirement "schema:dialect:default-2020-12" {
  level = "MUST",
  role = "both",
  since = "2025-11-25",
  statements = { DIALECT .. 1, DUTY .. 1 },
  summary = "A schema that names no dialect, or names 2020-12, is applied as 2020-12.",
  reading = "A client that validates nothing is not judged. " .. ON_A_SERVER,
}

requirement "schema:dialect:declared-applies" {
  level = "MUST",
  role = "both",
  since = "2025-11-25",
  statements = { DUTY .. 2 },
  summary = "A schema that names draft 7 is applied as draft 7, or not at all.",
  reading = "A client that validates nothing is not judged. " .. ON_A_SERVER,
}

requirement "schema:dialect:unsupported-is-error" {
  level = "MUST",
  role = "both",
  since = "2025-11-25",
  statements = { DUTY .. 3 },
  summary = "A schema in an unknown dialect gives an error that says so.",
  reading = "The error has to mention a dialect, a draft, $schema, or the dialect's URI. A client may leave the "
    .. "tool out instead, and one that validates nothing is not judged. "
    .. ON_A_SERVER,
}

requirement "schema:dialect:documented" {
  level = "SHOULD",
  role = "both",
  since = "2025-11-25",
  statements = { DIALECT .. 2, DUTY .. 4 },
  summary = "The documentation says which dialects are supported.",
  unobservable = "Documentation is not on the wire.",
}

requirement "schema:reference:not-fetched" {
  level = "MUST",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#ref-resolution/1", "basic/index#ref-resolution/2" },
  summary = "A reference to a network address is not fetched.",
  reading = "The subject is taken to have its default settings. " .. ON_A_SERVER,
}

requirement "schema:reference:fetch-guarded" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#ref-resolution/3" },
  summary = "A mode that does fetch references limits the hosts, the time and the size, and logs them.",
  unobservable = "Such a mode is off by default, and nothing in the protocol turns it on.",
}

requirement "schema:reference:unresolved-rejected" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#ref-resolution/4" },
  summary = "A value is not accepted under a reference that could not be resolved.",
  reading = "A client that validates nothing is not judged. " .. ON_A_SERVER,
}

requirement "schema:composition:bounded" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#composition-keyword-resource-use/1" },
  summary = "A small schema that would take days to apply does not stall the validator.",
  reading = "Any outcome within --timeout will do. A client that validates nothing is not judged. "
    .. ON_A_SERVER,
}
