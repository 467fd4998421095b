local mirrored = require("scenarios.lib.mirrored")
local routing_headers = require("harness.lua.mcp.routing_headers")

-- Headers that nearly are the sample of each type.
local NEAR_MISSES = {
  string = {
    "east",
    "West",
    "wes",
    "",
    { "west", "east" },
    routing_headers.in_base64("east"),
    "=?base64?d2V!zdA==?=",
  },
  integer = { "43", "-42", "42.5", "42x", "" },
  boolean = { "false", "True", "1" },
}
-- Values that careless code takes for absent, or for no number.
local EDGES = { string = { "0", "null", "" }, integer = { 0, -7 }, boolean = { false } }
-- Values that it changes on the way.
local DELICATE = { string = '"a%41,  b"', integer = -((1 << 53) - 1) }
-- Headers that a loose comparison takes for the first of the edges.
local LOOSE = { string = "0.0", integer = "", boolean = "no" }

---@param parameter Parameter
local function wrong(_, parameter)
  for _, header in ipairs({ false, table.unpack(NEAR_MISSES[parameter.type]) }) do
    parameter.call(parameter.sample, header)
  end
end

---@param t Context
---@param parameter Parameter
local function edges(t, parameter)
  local kind = EDGES[parameter.type] and parameter.type or "integer"
  local function check_taken(id, value, header, name)
    mirrored.is_taken(t:check(id, parameter.control), parameter, parameter.call(value, header, name))
  end
  for i, value in ipairs(EDGES[kind]) do
    check_taken("message:members:reads-any-form", value, tostring(value))
    parameter.call(value, false)
    parameter.call(value, i == 1 and LOOSE[kind] or tostring(parameter.sample))
  end
  local value = DELICATE[kind]
  if value then
    check_taken("message:members:reads-any-form", value, tostring(value))
  end
  if kind ~= "string" then
    local text = tostring(parameter.sample)
    check_taken("http:headers:decodes-base64", parameter.sample, routing_headers.in_base64(text))
    check_taken("http:headers:names-any-case", parameter.sample, text, parameter.header:upper())
  end
end

local function absent(_, parameter)
  parameter.call(nil, false)
  parameter.call(json.null, false)
  parameter.call(nil, tostring(parameter.sample))
end

local function encoded(t, parameter)
  local control, call = parameter.control, parameter.call
  for _, value in ipairs({
    "west",
    "Hello, \u{4E16}\u{754C}",
    " padded ",
    "one\ntwo",
    "=?base64?literal?=",
    "??>~",
  }) do
    mirrored.is_taken(
      t:check("http:headers:decodes-base64", control),
      parameter,
      call(value, routing_headers.in_base64(value))
    )
  end
  for _, literal in ipairs({ "=?BASE64?d2VzdA==?=", "=?base64?d2VzdA==", "d2VzdA==" }) do
    mirrored.is_taken(t:check("http:headers:markers-exact", control), parameter, call(literal, literal))
    call("west", literal)
  end
  call("west", "=?base64?d2VzdA?=")
end

---@param parameter Parameter
local function unsafe(_, parameter)
  -- A server may read a header's bytes as UTF-8 or as Latin-1, and find either equal to the body.
  for _, pair in ipairs({
    { "w\u{E9}st", "w\u{E9}st" },
    { "w\u{E9}st", "w\xE9st" },
    { "w\1st", "w\1st" },
    { "w\x7Fst", "w\x7Fst" },
  }) do
    parameter.call(pair[1], pair[2])
  end
end

---@param t Context
---@param parameter Parameter
local function numbers(t, parameter)
  t:check("http:params:compared-as-numbers", parameter.control):succeeded(parameter.call(42, "42.0"))
  parameter.call(1 << 53, tostring((1 << 53) + 1))
end

return scenario {
  title = "Mcp-Param headers are bent",
  transport = "http",
  needs = { "tools" },
  official = { "http-custom-header-server-validation" },
  checks = {
    "http:headers:base64-strict",
    "http:headers:decodes-base64",
    "http:headers:invalid-characters",
    "http:headers:markers-exact",
    "http:headers:names-any-case",
    "http:params:compared-as-numbers",
    "http:params:not-expected",
    "http:params:orphan-refused",
    "http:params:safe-integers",
    "http:params:validated",
    "message:members:reads-any-form",
  },
  cases = {
    wrong = { title = "An Mcp-Param header is missing, or nearly its argument", probe = wrong },
    absent = { title = "A mirrored argument is absent or null", probe = absent },
    edges = {
      added = 3,
      title = "A mirrored argument is zero, negative, false, empty or full of punctuation",
      probe = edges,
    },
    encoded = {
      title = "An Mcp-Param header has the Base64 form, or something like it",
      probe = encoded,
      type = "string",
    },
    unsafe = {
      title = "An Mcp-Param header has bytes that no header may have",
      probe = unsafe,
      type = "string",
    },
    numbers = {
      title = "A mirrored integer is spelled otherwise, or is beyond 2^53",
      probe = numbers,
      type = "integer",
    },
  },
  run = function(t, case)
    mirrored.each(t, case.type, function(parameter)
      local other = NEAR_MISSES[parameter.type == "number" and "integer" or parameter.type][1]
      if case.probe == wrong or mirrored.is_mismatch(parameter.call(parameter.sample, other)) then
        case.probe(t, parameter)
      end
    end)
  end,
}
