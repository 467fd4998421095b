-- The "server.own_tools" job: checks the user's tests and stand-ins, and gives them their full form.
local compile = require("native.schema").compile
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local stand_ins = require("harness.lua.scenario.stand_ins")
local values = require("harness.lua.core.values")

---@class OwnToolsEntry
---@field section "tests"|"stand-ins"
---@field name string
---@field where string its file and line
---@field value any

---@param ok any
---@param format string
---@param ... any
local function demand(ok, format, ...)
  if not ok then
    errors.raise({ message = format:format(...) })
  end
end

---@param value any
---@return any[]
local function as_list(value)
  return json.type(value) == "array" and value or { value }
end

---@param ... string JSON types
---@return fun(value: any): boolean
local function of_type(...)
  local types = { ... }
  return function(value)
    return values.has(types, json.type(value))
  end
end

---@param accepts fun(value: any): any
---@return fun(value: any): boolean
local function one_or_more(accepts)
  return function(value)
    return as_list(value)[1] ~= nil and #values.filter(as_list(value), accepts) == #as_list(value)
  end
end

---@param schema any
---@return boolean
local function is_schema(schema)
  return values.is_object(schema)
    and compile(schema):soundness() == "valid"
    and not compile(schema):loose_reference()
end

---For each key: what it takes in words, and the test of that.
---@type table<string, { [1]: string, [2]: fun(value: any): any }>
local KEYS = {
  tool = { "a tool's name", of_type("string") },
  arguments = { "a mapping", of_type("object") },
  uri = { "a resource's URI", of_type("string") },
  revisions = {
    "all, or some of " .. table.concat(protocol.REVISIONS, ", "),
    function(value)
      return value == "all" or one_or_more(protocol.is_known)(value)
    end,
  },
  answer = {
    "accept, decline, cancel, or a mapping of a form's fields",
    function(value)
      return values.is_object(value) or values.has({ "accept", "decline", "cancel" }, value)
    end,
  },
  listed = { "true or false", of_type("boolean") },
  error = { "true or false", of_type("boolean") },
  refused = {
    "true, false or an error's code",
    function(value)
      return type(value) == "boolean" or math.type(value) == "integer"
    end,
  },
  result = { "a mapping", of_type("object") },
  text = { "a text or a list of them, with a number in quotes", one_or_more(of_type("string")) },
  pattern = {
    "a regular expression",
    function(value)
      return type(value) == "string" and compile({ pattern = value }):validate("") ~= "unknown"
    end,
  },
  schema = { "a JSON Schema", is_schema },
}

local OF_TESTS = {
  "tool",
  "arguments",
  "result",
  "text",
  "pattern",
  "schema",
  "error",
  "refused",
  "listed",
  "answer",
  "revisions",
}
local OF_STAND_INS = { "tool", "arguments", "answer", "uri", "revisions" }

---@param value any a tool's name, a call, or a list of those
---@param keys string[]
---@return table[] calls
---@return string[]? revisions newest first
local function read_calls(value, keys)
  local calls, chosen = {}, nil
  for i, given in ipairs(as_list(value)) do
    local call = type(given) == "string" and { tool = given } or given
    demand(values.is_object(call), 'a call is a tool\'s name, or a mapping with "tool"')
    for _, key in ipairs(values.keys(call)) do
      demand(
        values.has(keys, key),
        "unknown key %s; a call has %s",
        values.show(key),
        table.concat(keys, ", ")
      )
      demand(KEYS[key][2](call[key]), '"%s" takes %s', key, KEYS[key][1])
    end
    demand(call.tool, 'a call needs "tool"')
    demand(i == 1 or not call.revisions, '"revisions" goes with the first call, and holds for all')
    chosen = chosen or call.revisions
    calls[i] = values.merge({ arguments = {} }, call, { text = call.text and as_list(call.text) })
  end
  demand(calls[1], "there is no call")
  return calls,
    chosen and values.filter(protocol.REVISIONS, function(revision)
      return chosen == "all" or values.has(as_list(chosen), revision)
    end)
end

---An ID has only ASCII, so a checksum tells apart the names that have more.
---@param name string
---@return string
local function slug_of(name)
  local sum = 0
  for i = 1, #name do
    sum = (sum * 31 + name:byte(i)) & 0xFFFFFF
  end
  local plain = name:find("[\128-\255]") and ("%s %06x"):format(name, sum) or name
  return (plain:lower():gsub("[^a-z0-9]+", "-"):gsub("^%-", ""):gsub("%-$", ""))
end

---@param own OwnTools
---@param entry OwnToolsEntry
---@return OwnCall[]
local function add_test(own, entry)
  local steps, revisions = read_calls(entry.value, OF_TESTS)
  local slug = slug_of(entry.name)
  demand(slug ~= "", "a test's name needs a letter or a digit")
  for _, other in ipairs(own.tests) do
    demand(other.slug ~= slug, "it would have the same ID as %s", values.show(other.name))
  end
  for _, step in ipairs(steps) do
    demand(not (step.refused and (step.result or step.schema)), 'a refusal has no "result" and no "schema"')
  end
  table.insert(own.tests, { name = entry.name, slug = slug, steps = steps, revisions = revisions })
  return steps
end

---@param own OwnTools
---@param entry OwnToolsEntry
---@return OwnCall[]
local function add_stand_in(own, entry)
  local role = stand_ins.ROLES[entry.name]
  demand(role, "there is no such stand-in; there are %s", table.concat(values.keys(stand_ins.ROLES), ", "))
  local calls, revisions = read_calls(entry.value, OF_STAND_INS)
  local first = calls[1]
  demand(role.changes or not calls[2], "only a stand-in that makes a change has several calls")
  demand(type(first.answer) ~= "string", "a stand-in's \"answer\" is a mapping of a form's fields")
  demand(
    (first.uri ~= nil) == (entry.name == "resource-update"),
    first.uri and '"uri" is for resource-update' or 'its first call needs "uri", the resource that it updates'
  )
  own.stand_ins[entry.name] = {
    role = entry.name,
    calls = calls,
    answer = first.answer,
    uri = first.uri,
    revisions = revisions,
    leaves_trace = role.leaves_trace,
  }
  return calls
end

---@param job Job
---@return table
return function(job)
  local own = { tests = json.array(), stand_ins = {}, arguments = json.array() }
  for _, entry in ipairs(job.entries) do
    local ok, calls = errors.try(entry.section == "tests" and add_test or add_stand_in, own, entry)
    if not ok then
      return { error = ("%s: %s: %s"):format(entry.where, values.show(entry.name), calls.message) }
    end
    for _, call in ipairs(calls) do
      table.insert(own.arguments, json.encode(call.arguments))
    end
  end
  return { own_tools = own }
end
