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
    variations = values.join(
      argument("a", 0, -0.1, (1 << 33) + 1),
      argument("b", 0, json.number("1E2")),
      variations.at("member", { "params", "arguments" }, { ["a sum of 0"] = { a = -3, b = 3 } })
    ),
    has_used = function(result, arguments)
      local structured = values.get(result, "structuredContent")
      return not structured
        or values.get(structured, "sum") == arguments.a + tonumber(json.encode(arguments.b))
    end,
  },
  {
    method = "prompts/get",
    params = { name = "test_prompt_with_arguments", arguments = { arg1 = "first", arg2 = "second" } },
    variations = values.join(
      argument("arg1", "", "007", "\u{E9}\u{4E16}", " $$ $1 %s {arg2} {{arg2}} "),
      argument("arg2", "null", "[1]", samples.TEXT, ("long "):rep(1000) .. "end")
    ),
    -- A fixture may quote its arguments, which leaves what is between the characters that have escapes.
    has_used = function(result, arguments)
      local shown, given = json.encode(result), arguments.arg1 .. "\n" .. arguments.arg2
      for piece in given:gsub("\u{85}\u{2028}", "\n"):gmatch("[^%c\"'\\]+") do
        if not shown:find(piece, 1, true) then
          return false
        end
      end
      return true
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
      local all = values.join(fixture.variations, json_text.variations(true))
      if not variety.try_if_taken(t, fixture.params.name, all, try) then
        return
      end
    end
  end,
}
