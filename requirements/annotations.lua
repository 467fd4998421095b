-- Where a tool's schema may have x-mcp-header, and what a client does with a tool that has it elsewhere.
local mirroring = require("harness.lua.mcp.mirroring")

local PAGE, TOOLS = "basic/transports/streamable-http", "server/tools#x-mcp-header/"
local TRIGGER = "a listed tool that has an x-mcp-header annotation"

---@type fun(response: Message): { annotation: Annotation, label: string }[]
local annotations_in = values.once_in_a_row(function(response)
  local found = {}
  for _, tool in ipairs(values.array(response.body.tools)) do
    for _, annotation in ipairs(mirroring.annotations(tool)) do
      local label = ("in %s at %s,"):format(values.show(tool.name), values.clip(annotation.place))
      found[#found + 1] = { annotation = annotation, label = label }
    end
  end
  return found
end)

---@param rule fun(check: Check, annotation: Annotation, label: string)
---@return fun(check: Check, response: Message)
local function for_each_annotation(rule)
  return function(check, response)
    for _, found in ipairs(annotations_in(response)) do
      rule(check, found.annotation, found.label)
    end
  end
end

requirement "http:annotation:token-name" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = {
    PAGE .. "#schema-extension/1",
    PAGE .. "#schema-extension/2",
    PAGE .. "#schema-extension/3",
    TOOLS .. "1",
    TOOLS .. "2",
    TOOLS .. "3",
  },
  summary = "The value of x-mcp-header is an HTTP token: not empty, and with no space, separator, control "
    .. "or non-ASCII character.",
  methods = { "tools/list" },
  trigger = TRIGGER,
  on_result = for_each_annotation(function(check, annotation, label)
    check:value(mirroring.has_token_name(annotation), "an HTTP token", label .. " the name", annotation.name)
  end),
}

requirement "http:annotation:unique" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "#schema-extension/4", TOOLS .. "4" },
  summary = "No two x-mcp-header values in a tool's schema are the same, whatever their case.",
  methods = { "tools/list" },
  trigger = TRIGGER,
  on_result = for_each_annotation(function(check, annotation, label)
    check:value(not annotation.repeats, "a name of its own", label .. " a second use of", annotation.name)
  end),
}

requirement "http:annotation:primitive-type" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "#schema-extension/5", TOOLS .. "5" },
  summary = "Only a string, integer or boolean parameter has x-mcp-header.",
  reading = "The type may be a list of these, with null. A parameter that names no type is not judged.",
  methods = { "tools/list" },
  trigger = TRIGGER,
  on_result = for_each_annotation(function(check, annotation, label)
    local is_primitive = mirroring.has_primitive_type(annotation)
    if is_primitive ~= nil then
      check:value(is_primitive, "string, integer or boolean", label .. " the type", annotation.schema.type)
    end
  end),
}

requirement "http:annotation:reachable" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "#schema-extension/7", PAGE .. "#schema-extension/8", TOOLS .. "7" },
  summary = "An x-mcp-header is on a property that is reached from the root through properties alone.",
  methods = { "tools/list" },
  trigger = TRIGGER,
  on_result = for_each_annotation(function(check, annotation, label)
    check:value(
      annotation.path,
      "a place that only properties lead to",
      label .. " the name",
      annotation.name
    )
  end),
}

requirement "http:annotation:invalid-tool-excluded" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#schema-extension/9", PAGE .. "#schema-extension/10", TOOLS .. "8", TOOLS .. "9" },
  summary = "A tool with an invalid x-mcp-header is left out of the list that the application gets, and the "
    .. "other tools stay.",
}

requirement "http:annotation:exclusion-logged" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = { PAGE .. "#schema-extension/11", TOOLS .. "10" },
  summary = "A client logs the name of a tool that it leaves out, and why.",
  unobservable = "Where a client's log goes, and in what words, is its own affair.",
}

requirement "http:annotation:nothing-sensitive" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { TOOLS .. "11" },
  summary = "No secret or personal parameter has x-mcp-header.",
  unobservable = "A schema does not say which parameters are sensitive.",
}
