local builders = require("peers.server.builders")
local validation = require("scenarios.lib.validation")

local VALIDATED = "tools:result:validated"
local SOURCE = validation.around({ type = "array", items = { type = "integer", maximum = 10 } })
local GOOD = { it = { 1, 10 } }
local BREACHES = {
  { "a member of the wrong type", { it = "many" } },
  { "a missing member", { other = 1 } },
  { "an item just over its maximum", { it = { 1, 11 } } },
  { "a result without structuredContent", nil },
}
local FURTHER_BREACHES = {
  { "an empty object", {} },
  { "a missing member, with isError false", { other = 1 }, members = { isError = false } },
  { "a missing member, in a call that asks for progress", { other = 1 }, options = { progress = true } },
  { "a list for an object", { GOOD }, is_modern = true },
  { "zero for an object", 0, is_modern = true },
}

---All on one connection, so that the client has a history: a result that fitted, a failure, and a listing that changes.
---@param t Context
local function in_one_connection(t)
  local server, result = t:server { tools = {} }, nil
  local function offer(name, source)
    local listed = { inputSchema = { type = "object" }, outputSchema = source }
    server.tools[name] = builders.tool(
      rpc.deliberate(function(call)
        call:result(result)
      end),
      listed
    )
  end
  offer("first", SOURCE)
  offer("second", SOURCE)
  local connection = t:control(t.subject:connect(server))
  local function try(name, case, fits)
    result = values.merge(
      builders.tool_result(json.encode(case[2] or {})),
      { structuredContent = case[2] },
      case.members
    )
    local called = connection:try("tools/call", { name = name, arguments = {} }, case.options)
    if not values.get(called.report, "message", "unsupported") then
      validation.expect(t:check(VALIDATED), validation.ruling_of(called), fits, case[1])
    end
  end

  t:control(connection:request("tools/list"))
  validation.control(t, function()
    result = values.merge(builders.tool_result(json.encode(GOOD)), { structuredContent = GOOD })
    return validation.ruling_of(connection:request("tools/call", { name = "first", arguments = {} }))
  end)
  result = builders.tool_failure("not this time")
  connection:request("tools/call", { name = "first", arguments = {} })
  try("second", BREACHES[1], false)
  for _, breach in
    ipairs(values.join({ table.unpack(BREACHES, 2) }, not t.circumstances and FURTHER_BREACHES))
  do
    if not breach.is_modern or protocol.is_modern(t.revision) then
      try("first", breach, false)
    end
  end

  offer("first", validation.around({ type = "string" }))
  offer("second", nil)
  local listed = #server:received("tools/list")
  if connection:request("tools/list").ok and server:received("tools/list")[listed + 1] then
    try("first", { "what fits the schema that was listed last", { it = "text" } }, true)
    try("second", { "any result of a tool that has lost its schema", { other = 1 } }, true)
  end
end

return scenario {
  title = "A tool's results do not fit its outputSchema",
  since = "2025-06-18",
  checks = { VALIDATED },
  run = function(t)
    if t:catalogue_has(3) and not t.served then
      return in_one_connection(t)
    end
    local validate = validation.of(t)
    validation.control(t, validate, SOURCE, GOOD)
    for _, breach in ipairs(BREACHES) do
      local ruling = validate(SOURCE, breach[2])
      validation.expect(t:check(VALIDATED, ruling.outcome), ruling, false, breach[1])
    end
  end,
}
