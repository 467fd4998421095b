local asking = require("scenarios.lib.asking")
local driven = require("scenarios.lib.driven")
local full = require("harness.lua.mcp.input.full")
local inputs = require("harness.lua.mcp.inputs")

local DECLINE = { action = "decline" }

---Roots are a set, which an SDK may give in any order.
---@param answer InputAnswer
---@return InputAnswer
local function in_order(answer)
  local roots = values.array(values.get(answer.result, "roots"))
  if values.get(roots, 2, "uri") == full.ANSWERS[inputs.ROOTS].roots[1].uri then
    answer.result = values.merge(answer.result, { roots = { roots[2], roots[1], table.unpack(roots, 3) } })
  end
  return answer
end

return scenario {
  title = "Each kind of request has every member, and the application's answers have awkward values",
  since = "2025-11-25",
  added = 3,
  circumstances = false,
  checks = { "input:answer:reaches-server", "input:request:reaches-application" },
  run = function(t)
    driven(t, "give these answers")
    local capabilities, answers = {}, {}
    for method, name in pairs(protocol.INPUT_CAPABILITY) do
      if t:has(name) then
        capabilities[name], answers[method] = {}, full.ANSWERS[method]
      end
    end
    if not next(answers) then
      t:not_applicable("the client gives no input")
    end
    local requests = { full.FORM, full.SAMPLE, inputs.LIST_ROOTS }
    if capabilities.sampling and t:has("sampling-tools") then
      capabilities.sampling.tools, requests[#requests + 1] = {}, full.SAMPLE_WITH_TOOLS
    end
    if capabilities.elicitation and t:has("elicitation-url") then
      -- A request with no mode is a form, whichever modes are declared.
      local params = values.merge(full.FORM.params)
      capabilities.elicitation, params.mode = { form = {}, url = {} }, nil
      requests[#requests + 1] = { method = inputs.ELICITATION, params = params }
    end
    local interview = asking.connect(t, capabilities, answers)

    for _, request in ipairs(requests) do
      if answers[request.method] then
        t:check("input:answer:reaches-server")
          :received(in_order(interview:ask(request)), answers[request.method])
      end
    end

    -- A form that is declined is neither validated nor filled in. In 2026-07-28 that need not be passed on.
    if capabilities.elicitation and not protocol.is_modern(t.revision) then
      local options = { apply_defaults = t:has("elicitation-defaults") or nil }
      local answer = asking
        .connect(t, { elicitation = {} }, { [inputs.ELICITATION] = DECLINE }, options)
        :ask(full.FORM)
      local content = values.get(answer.result, "content")
      t:check("input:answer:reaches-server")
        :received(answer, DECLINE)
        :value(not next(values.object(content)), "no content", "content", content)
    end
  end,
}
