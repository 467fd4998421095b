-- Tools and prompts that ask the client for input.
local inputs = require("peers.inputs")
local kit = require("peers.server.kit")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

local STATE = "fixture-state"

---@param key string
---@param request table
---@param state? string
---@param result table
---@return Reply
local function asking(key, request, state, result)
  local capability = protocol.INPUT_CAPABILITY[request.method]
  return function(call)
    local answer = values.get(call.params, "inputResponses", key)
    if answer and call.params.requestState == state or not call.modern then
      call:result(result)
    elseif not values.get(call.meta, protocol.META.client_capabilities, capability) then
      call:error(protocol.MISSING_CAPABILITY, { data = { requiredCapabilities = { [capability] = {} } } })
    else
      call:result({ resultType = "input_required", inputRequests = { [key] = request }, requestState = state })
    end
  end
end

---@type Feature
return {
  tools = {
    test_input_required_result_elicitation = kit.tool(
      asking("user_name", inputs.elicit("name"), nil, kit.tool_result("greeted"))
    ),
    test_input_required_result_sampling = kit.tool(
      asking("capital_question", inputs.SAMPLE, nil, kit.tool_result("sampled"))
    ),
    test_input_required_result_list_roots = kit.tool(
      asking("client_roots", inputs.LIST_ROOTS, nil, kit.tool_result("listed"))
    ),
    test_input_required_result_request_state = kit.tool(
      asking("confirm", inputs.elicit("ok", "boolean"), STATE, kit.tool_result("state-ok"))
    ),
  },
  prompts = {
    test_input_required_result_prompt = {
      serve = asking("user_context", inputs.elicit("context"), nil, kit.prompt_result("with context")),
    },
  },
}
