local Sender = require("scenarios.lib.variety.sender")
local answering = require("scenarios.lib.answering")
local json_text = require("harness.lua.mcp.variations.json_text")
local samples = require("harness.lua.mcp.variations.samples")
local variations = require("harness.lua.mcp.variations")
local varied = require("peers.client.varied")
local variety = require("scenarios.lib.variety")

---@param name string
---@param ... any
---@return Variation[]
local function argument(name, ...)
  local by_name = {}
  for _, value in ipairs({ ... }) do
    by_name[("%s = %s"):format(name, values.show(value, 60))] = value
  end
  return variations.at("member", { "params", "arguments", name }, by_name)
end

local FIXTURES = {
  {
    method = "tools/call",
    params = { name = "test_structured_content", arguments = { a = 2, b = 3 } },
    variations = variations.join(argument("a", 0, -0.5, 1 << 33), argument("b", 0, json.number("1E2"))),
    has_used = function(result, arguments)
      local sum = values.get(result, "structuredContent", "sum")
      return sum == nil or sum == arguments.a + tonumber(json.encode(arguments.b))
    end,
  },
  {
    method = "prompts/get",
    params = { name = "test_prompt_with_arguments", arguments = { arg1 = "first", arg2 = "second" } },
    variations = variations.join(
      argument("arg1", "", "007", "\u{E9}\u{4E16}"),
      argument("arg2", "null", "[1]", samples.TEXT)
    ),
    -- A fixture may quote its arguments, which changes none of the first one's values.
    has_used = function(result, arguments)
      return json.encode(result):find(arguments.arg1, 1, true)
    end,
  },
}

return scenario {
  title = "Fixtures get arguments that are zero, empty, fractional and beyond ASCII",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  checks = variety.checks({ "member", "text" }),
  run = function(t)
    local present = values.filter(FIXTURES, function(fixture)
      return t:has_fixture(fixture.params.name)
    end)
    t:fixture((present[1] or FIXTURES[1]).params.name)
    local sender = Sender.new(t)

    for _, fixture in ipairs(present) do
      local try = sender:trying(function(client, group, timeout_ms)
        varied.apply_to(client, group, fixture.method, timeout_ms)
        local call = client:request(fixture.method, fixture.params)
        local is_right = answering.completed(call)
          and fixture.has_used(call.result, call.sent.params.arguments)
        return Sender.attempt_of(call, call.ok and not is_right and values.show(call.result) or nil)
      end)
      local all = variations.join(fixture.variations, json_text.variations(true))
      if not variety.try_if_taken(t, fixture.params.name, all, try) then
        return
      end
    end
  end,
}
