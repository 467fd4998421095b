local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

local QUESTION, USES, RESULTS = table.unpack(inputs.tool_turn(inputs.TOOL_USES.content))
local FIRST, SECOND = table.unpack(RESULTS.content)

---@param ... table the blocks of the message after the tool uses
---@return table request
local function followed_by(...)
  return inputs.sample({ QUESTION, USES, { role = "user", content = { ... } } }, { tools = inputs.TOOLS })
end

return scenario {
  title = "A tool use lacks its result, or the results are mixed with text",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "sampling-tools" },
  checks = { "sampling:tools:unbalanced-32602" },
  run = function(t)
    local interview, text = asking.connect(t, { sampling = { tools = {} } }), QUESTION.content
    t:control(interview:ask(followed_by(FIRST, SECOND)))

    for _, request in ipairs({ followed_by(text), followed_by(FIRST), followed_by(FIRST, SECOND, text) }) do
      t:check("sampling:tools:unbalanced-32602")
        :refused(interview:ask(request, true), protocol.INVALID_PARAMS)
    end
  end,
}
