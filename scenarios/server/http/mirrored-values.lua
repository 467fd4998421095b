local mirrored = require("scenarios.lib.mirrored")
local probes = require("scenarios.lib.probes")
local routing_headers = require("harness.lua.mcp.routing_headers")

local MISMATCH = protocol.HEADER_MISMATCH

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

---@param t Context
---@param parameter Parameter
local function wrong(t, parameter)
  for _, header in ipairs({ false, table.unpack(NEAR_MISSES[parameter.type]) }) do
    local refusal = parameter.call(parameter.sample, header)
    probes.refused(t:check("http:params:validated", parameter.control), refusal, 400, MISMATCH)
  end
end

---@param t Context
---@param parameter Parameter
local function absent(t, parameter)
  for _, call in ipairs({ parameter.call(nil, false), parameter.call(json.null, false) }) do
    t:check("http:params:not-expected", parameter.control, call):that(
      call.response and values.get(call.error, "code") ~= MISMATCH,
      "an answer other than -32020",
      call:describe()
    )
  end
  t:check("http:params:orphan-refused", parameter.control)
    :refused(parameter.call(nil, tostring(parameter.sample)), MISMATCH)
end

---@param t Context
---@param parameter Parameter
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
    t:check("http:headers:decodes-base64", control):succeeded(call(value, routing_headers.in_base64(value)))
  end
  for _, literal in ipairs({ "=?BASE64?d2VzdA==?=", "=?base64?d2VzdA==", "d2VzdA==" }) do
    local check = t:check("http:headers:markers-exact", control):succeeded(call(literal, literal))
    probes.refused(check, call("west", literal), 400, MISMATCH)
  end
  t:check("http:headers:base64-strict", control):refused(call("west", "=?base64?d2VzdA?="), MISMATCH)
end

---@param t Context
---@param parameter Parameter
local function unsafe(t, parameter)
  -- A server may read a header's bytes as UTF-8 or as Latin-1, and find either equal to the body.
  for _, pair in ipairs({
    { "w\u{E9}st", "w\u{E9}st" },
    { "w\u{E9}st", "w\xE9st" },
    { "w\1st", "w\1st" },
    { "w\x7Fst", "w\x7Fst" },
  }) do
    local refusal = parameter.call(pair[1], pair[2])
    probes.refused_header(t:check("http:headers:invalid-characters", parameter.control), refusal)
  end
end

---@param t Context
---@param parameter Parameter
local function numbers(t, parameter)
  t:check("http:params:compared-as-numbers", parameter.control):succeeded(parameter.call(42, "42.0"))
  local call = parameter.call(1 << 53, tostring((1 << 53) + 1))
  t:check("http:params:safe-integers", parameter.control, call):that(
    call.error or values.get(call.result, "isError"),
    "two integers that only a double takes for equal are refused",
    call:describe()
  )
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
    "http:params:compared-as-numbers",
    "http:params:not-expected",
    "http:params:orphan-refused",
    "http:params:safe-integers",
    "http:params:validated",
  },
  cases = {
    wrong = { title = "An Mcp-Param header is missing, or nearly its argument", probe = wrong },
    absent = { title = "A mirrored argument is absent or null", probe = absent },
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
      if
        case.probe == wrong
        or probes.compares_header(
          t,
          "http:params:validated",
          parameter.control,
          parameter.call(parameter.sample, other)
        )
      then
        case.probe(t, parameter)
      end
    end)
  end,
}
