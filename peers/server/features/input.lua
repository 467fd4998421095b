-- Tools and prompts that ask the client for input.
local builders = require("peers.server.builders")
local input_flow = require("peers.server.input_flow")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local sampling = require("harness.lua.mcp.input.sampling")
local values = require("harness.lua.core.values")

local MOST_TOOL_TURNS = 3
local PAGE = "https://example.com/connect"

local NAME, OK = inputs.elicit("name"), inputs.elicit("ok", "boolean")
local EVERY_KIND = { user_name = NAME, greeting = inputs.SAMPLE, client_roots = inputs.LIST_ROOTS }

local OPTIONS = { "option1", "option2" }
local TITLED = { { const = "option1", title = "One" }, { const = "option2", title = "Two" } }
local CHOICES = inputs.form({
  untitledSingle = { type = "string", enum = OPTIONS },
  titledSingle = { type = "string", oneOf = TITLED },
  legacyEnum = { type = "string", enum = OPTIONS, enumNames = { "One", "Two" } },
  untitledMulti = { type = "array", items = { type = "string", enum = OPTIONS } },
  titledMulti = { type = "array", items = { anyOf = TITLED } },
})

---@param call ServerCall
---@param given Round
local function echo(call, given)
  local text = (call.params.requestState and "state-ok " or "given ") .. json.encode(given)
  call:result((call.method == "prompts/get" and builders.prompt_result or builders.tool_result)(text))
end

---@param rounds Round[]
---@param state? "kept"|"single-use"
---@return Reply
local function asking(rounds, state)
  return input_flow.serve({
    rounds = #rounds,
    state = state,
    finish = echo,
    ask = function(_, round)
      return rounds[round]
    end,
  })
end

---@param call ServerCall
---@return Round
local function what_is_declared(call)
  local requests = {}
  for key, request in pairs(EVERY_KIND) do
    requests[key] = not input_flow.lacking(call, { request }) and request or nil
  end
  return requests
end

---@param _call ServerCall
---@param _round integer
---@param given Round
---@return Round
local function next_tool_turn(_call, _round, given)
  local uses = sampling.blocks(given.turn, "tool_use")
  if not given.turn then
    return { turn = inputs.SAMPLE_WITH_TOOLS }
  end
  return { turn = uses[1] and inputs.sample(inputs.tool_turn(uses), { tools = inputs.TOOLS }) }
end

---@param call ServerCall
---@return table request
local function visit_for(call)
  return inputs.visit(PAGE, not call.modern and ("visit-%s"):format(call.id) or nil)
end

---@param call ServerCall
---@return Round
local function ask_to_visit(call)
  return { visit = visit_for(call) }
end

---@param call ServerCall
---@param given Round
local function finish_visit(call, given)
  if not call.modern and given.visit.action == "accept" then
    call:notify(inputs.COMPLETED, { elicitationId = visit_for(call).params.elicitationId })
  end
  echo(call, given)
end

local visiting = input_flow.serve({ rounds = 1, ask = ask_to_visit, finish = finish_visit })

---@param call ServerCall
local function require_visit(call)
  if call.modern or input_flow.lacking(call, ask_to_visit(call)) then
    return visiting(call)
  end
  call:error(inputs.URL_REQUIRED, { data = { elicitations = { visit_for(call).params } } })
end

local tools = {
  test_missing_capability = asking({ { answer = inputs.SAMPLE } }),
  test_sampling = asking({ { answer = inputs.SAMPLE } }),
  test_sampling_tools = input_flow.serve({
    rounds = MOST_TOOL_TURNS,
    state = "kept",
    ask = next_tool_turn,
    finish = echo,
  }),
  test_elicitation = asking({ { answer = inputs.elicit("response") } }),
  test_elicitation_sep1034_defaults = asking({ { answer = inputs.DEFAULTS } }),
  test_elicitation_sep1330_enums = asking({ { answer = CHOICES } }),
  test_elicitation_url = visiting,
  test_elicitation_url_required = require_visit,
}

for suffix, serve in pairs({
  elicitation = asking({ { user_name = NAME } }),
  sampling = asking({ { capital_question = inputs.SAMPLE } }),
  list_roots = asking({ { client_roots = inputs.LIST_ROOTS } }),
  request_state = asking({ { confirm = OK } }, "kept"),
  tampered_state = asking({ { confirm = OK } }, "kept"),
  single_use = asking({ { confirm = OK } }, "single-use"),
  multiple_inputs = asking({ EVERY_KIND }, "kept"),
  multi_round = asking({ { step1 = NAME }, { step2 = inputs.elicit("color") } }, "kept"),
  capabilities = input_flow.serve({ rounds = 1, ask = what_is_declared, finish = echo }),
}) do
  tools["test_input_required_result_" .. suffix] = serve
end

---@type Feature
local feature = {
  tools = {},
  prompts = {
    test_input_required_result_prompt = { serve = asking({ { user_context = inputs.elicit("context") } }) },
  },
}
for _, name in ipairs(values.keys(tools)) do
  feature.tools[name] = builders.tool(tools[name])
end
return feature
