local answering = require("scenarios.lib.answering")
local forms = require("harness.lua.mcp.input.forms")
local inputs = require("harness.lua.mcp.inputs")
local try_misfits = require("scenarios.lib.misfit_answers")

local MARK = 4242424

---Each makes an answer that has the value wherever a string belongs.
local function fill_form(request, value)
  local schema = values.get(request, "params", "requestedSchema")
  local content = forms.fill(schema)
  for name, field in pairs(forms.fields(schema)) do
    content[name] = forms.kind_of(field) == "string" and value or content[name]
  end
  return { action = "accept", content = content }
end

local function sample(_, value)
  return values.merge(inputs.ANSWERS[inputs.SAMPLING], { content = { type = "text", text = value } })
end

return scenario {
  title = "An answer has a number where a string belongs, or breaks its form in another way",
  since = "2024-11-05",
  checks = { "elicitation:answer:server-validates", "sampling:messages:validated" },
  cases = {
    elicitation = { kind = "elicitation", answer = fill_form, id = "elicitation:answer:server-validates" },
    sampling = { kind = "sampling", answer = sample, id = "sampling:messages:validated" },
  },
  run = function(t, case)
    local params, client = answering.params(t, answering.fixture(t, case.kind)), answering.client(t)
    if not client.capabilities[case.kind] then
      t:not_applicable("this revision has no " .. case.kind)
    end
    local control = answering.control(t, client, params, function(request)
      return case.answer(request, tostring(MARK))
    end)
    if not answering.repeats(control, tostring(MARK)) then
      t:skip(("needs %s to repeat the answer in its result"):format(params.name))
    end

    local call = answering.call(client, params, function(request)
      return case.answer(request, MARK), { deliberate = true }
    end)

    local check = t:check(case.id, call):that(call.response, "a response", call:describe()):value(
      not answering.repeats(call, tostring(MARK)),
      "the number is not used",
      "the result",
      call.result
    )
    if case.kind == "elicitation" and not check.broken then
      try_misfits(t, client, MARK, not answering.completed(call))
    end
  end,
}
