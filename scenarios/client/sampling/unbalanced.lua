local asking = require("scenarios.lib.asking")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")

local QUESTION, USES, RESULTS = table.unpack(inputs.tool_turn(inputs.TOOL_USES.content))
local FIRST, SECOND = table.unpack(RESULTS.content)

---@param ... table the blocks of the message after the tool uses
---@return table request
local function followed_by(...)
  return inputs.sample({ QUESTION, USES, { role = "user", content = { ... } } }, { tools = inputs.TOOLS })
end

---@param request table
---@return table request in which those messages are no longer the last
local function going_on(request)
  table.insert(request.params.messages, inputs.says("assistant", "Teal."))
  table.insert(request.params.messages, QUESTION)
  return request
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

    local wrong = { followed_by(text), followed_by(FIRST), followed_by(FIRST, SECOND, text) }
    local others = further.cases(t, {
      followed_by(FIRST, values.merge(SECOND, { toolUseId = "use-3" })),
      going_on(followed_by(FIRST)),
      going_on(followed_by(FIRST, SECOND, text)),
    })
    for _, request in ipairs(values.join(wrong, others)) do
      t:check("sampling:tools:unbalanced-32602")
        :refused(interview:ask(request, true), protocol.INVALID_PARAMS)
    end
  end,
}
