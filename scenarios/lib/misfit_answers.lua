-- Answers the forms of a server's fixtures in each way that breaks their schemas.
local answering = require("scenarios.lib.answering")
local forms = require("harness.lua.mcp.input.forms")
local further = require("scenarios.lib.further")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local MRTR = "test_input_required_result_"
local WITH_MODES = { "test_elicitation_sep1034_defaults", "test_elicitation_sep1330_enums" }
local MODERN = { MRTR .. "request_state", MRTR .. "multi_round", answering.PROMPT }
local ROUNDS = { [MRTR .. "multi_round"] = 2 }

---@param client Client
---@param params table
---@param answer fun(schema: any): table gives the answer to the last form
---@return Call
---@return boolean has_asked_again
local function call_with(client, params, answer)
  local rounds, round = ROUNDS[params.name] or 1, 0
  local call = answering.call(client, params, function(request)
    round = round + 1
    if round == rounds then
      return answer(values.get(request, "params", "requestedSchema")), { deliberate = true }
    end
  end, rounds)
  return call, round > rounds
end

---A server may take a wrong answer for a refusal, and say so in a result that is no error.
---@param client Client
---@param params table
---@param call Call
---@return boolean
local function is_as_if_declined(client, params, call)
  local declined = call_with(client, params, function()
    return { action = "decline" }
  end)
  return values.same(values.get(declined.result, "content"), call.result.content)
    and values.same(values.get(declined.result, "messages"), call.result.messages)
end

---@param t Context
---@param client Client
---@param params table
---@param mark integer
---@param refuses boolean
local function try_each(t, client, params, mark, refuses)
  local tried = {}
  local what, has_more
  local function next_misfit(schema)
    local misfits = forms.misfits(schema, mark)
    local left = values.filter(values.keys(misfits), function(way)
      return not tried[way]
    end)
    what, has_more, tried[left[1] or ""] = left[1], left[2] ~= nil, true
    return { action = "accept", content = misfits[what] or forms.fill(schema) }
  end
  repeat
    what, has_more = nil, false
    local call, has_asked_again = call_with(client, params, next_misfit)
    if what and call.response then
      local is_used = answering.repeats(call, tostring(mark))
        or refuses
          and not has_asked_again
          and answering.completed(call)
          and not is_as_if_declined(client, params, call)
      t:check("elicitation:answer:server-validates", call)
        :value(not is_used, what .. " is not used", "the result", call.result)
    end
  until not (has_more and call.response)
end

---@param t Context
---@param client Client
---@param mark integer
---@param refuses boolean whether the server has met a wrong type with an error, or by asking again
return function(t, client, mark, refuses)
  local legacy =
    values.join({ "test_elicitation" }, protocol.revision(t.revision).elicitation_modes and WITH_MODES)
  for _, name in ipairs(further.cases(t, protocol.is_modern(t.revision) and MODERN or legacy)) do
    if t:has_fixture(name) and not t:stand_in(name) then
      try_each(t, client, answering.params(t, name), mark, refuses)
    end
  end
end
