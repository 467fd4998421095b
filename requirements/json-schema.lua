-- How the two sides write and apply JSON Schema.
local schema = require("native.schema")
local schemas = require("scenarios.lib.schemas")

local get = values.get
local DIALECT, DUTY = "*/basic/index#schema-dialect/", "*/basic/index#implementation-requirements/"
local WITH_SCHEMAS = {
  "tools/list",
  "elicitation/create",
  "sampling/createMessage",
  "tools/call",
  "prompts/get",
  "resources/read",
}
local ON_A_SERVER = "A server is judged through the fixture test_schema_validation."

---@alias SchemaVisitor fun(name: string, source: any)

---@param tools any
---@param visit SchemaVisitor
local function each_of_tools(tools, visit)
  for _, tool in ipairs(values.array(tools)) do
    if values.is_object(tool) then
      local name = values.show(tool.name, 80)
      visit(name .. " inputSchema", tool.inputSchema)
      if tool.outputSchema ~= nil then
        visit(name .. " outputSchema", tool.outputSchema)
      end
    end
  end
end

---@param request any a request for input
---@param visit SchemaVisitor
local function each_of_request(request, visit)
  local method, form = get(request, "method"), get(request, "params", "requestedSchema")
  if method == "sampling/createMessage" then
    each_of_tools(get(request, "params", "tools"), visit)
  elseif method == "elicitation/create" and form ~= nil then
    visit("requestedSchema", form)
  end
end

---@param rule fun(check: Check, name: string, source: any)
---@return fun(check: Check, message: Message)
local function on_each_schema(rule)
  return function(check, message)
    local function visit(name, source)
      rule(check, name, source)
    end
    if get(message.request, "method") == "tools/list" then
      each_of_tools(get(message.result, "tools"), visit)
    elseif get(message.result, "resultType") == "input_required" then
      for _, request in pairs(values.object(message.result.inputRequests)) do
        each_of_request(request, visit)
      end
    else
      each_of_request(message, visit)
    end
  end
end

requirement "schema:definition:valid" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { "*/basic/index#schema-validation/1", "*/server/tools#tool/1" },
  methods = WITH_SCHEMAS,
  summary = "The schemas of tools and forms are objects, and valid in their dialect.",
  reading = "Without $schema the dialect is 2020-12. One in a dialect other than that or draft 7 is not judged.",
  trigger = "a server that lists a tool, or asks for a form",
  on_message = on_each_schema(function(check, name, source)
    if values.is_object(source) then
      schemas.report(check, name, schema.compile(source):soundness())
    else
      check:value(false, name .. " to be an object", name, source)
    end
  end),
}

requirement "schema:definition:references-resolve" {
  level = "POLICY",
  profile = "robustness",
  role = "server",
  page = "server/tools#tool",
  methods = WITH_SCHEMAS,
  summary = "A reference into a schema's own document leads to a schema.",
  trigger = "a server that lists a tool",
  on_message = on_each_schema(function(check, name, source)
    local validator = schema.compile(values.object(source))
    if validator:soundness() == "valid" then
      local problem = validator:loose_reference()
      schemas.report(check, name, problem and "invalid" or "valid", problem)
    end
  end),
}

requirement "schema:dialect:recommended" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  statements = { DIALECT .. 3 },
  methods = WITH_SCHEMAS,
  summary = "Schemas are in JSON Schema 2020-12.",
  trigger = "a server that lists a tool, or asks for a form",
  on_message = on_each_schema(function(check, name, source)
    local named = get(source, "$schema")
    local is_recommended = type(named) ~= "string"
      or named:find("^https?://json%-schema%.org/draft/2020%-12/schema#?$")
    check:value(is_recommended, "no $schema, or that of 2020-12", name .. "/$schema", named)
  end),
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
