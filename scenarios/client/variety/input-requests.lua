local Receiving = require("scenarios.lib.variety.receiver")
local inputs = require("harness.lua.mcp.inputs")
local json_text = require("harness.lua.mcp.variations.json_text")
local members = require("harness.lua.mcp.variations.members")
local variations = require("harness.lua.mcp.variations")
local varied = require("peers.server.varied")
local variety = require("scenarios.lib.variety")

local KEY = "question"

---@param call ServerCall
---@param request table
---@param group Variation[]
---@return any answer nil if the client will bring it in a retry
local function ask(call, request, group)
  if not call.modern then
    varied.apply_to(call, group, request.method)
    local response = call:ask(request.method, request.params)
    call:default()
    return response and response.value or {}
  elseif call.params.inputResponses then
    call:default()
    return { result = values.get(call.params.inputResponses, KEY) }
  end
  call.deliberate = true
  call:result({ resultType = "input_required", inputRequests = { [KEY] = variations.apply(request, group) } })
end

return scenario {
  title = "The server asks for input in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = variety.checks(variety.OF_MEMBERS, { "text" }),
  cases = {
    elicitation = { needs = { "elicitation" }, request = inputs.CONFIRM },
    sampling = { needs = { "sampling" }, request = inputs.SAMPLE },
    roots = { needs = { "roots" }, request = inputs.LIST_ROOTS },
  },
  circumstances = false,
  run = function(t, case)
    Receiving.demand_driver(t)
    local request, is_modern = case.request, protocol.is_modern(t.revision)
    local method, capability = request.method, case.needs[1]
    if not inputs.capabilities(t.revision)[capability] then
      t:not_applicable("the revision has no " .. capability)
    elseif is_modern and not t:has("input-auto") then
      t:not_applicable("the client leaves input requests to the application")
    end
    local options = { capabilities = { [capability] = {} }, answers = { [method] = inputs.ANSWERS[method] } }
    local receiving = Receiving.new(t, nil, options)
    local all = values.join(
      members.of(t.revision, method, "params", request.params),
      not is_modern and json_text.variations(t.transport == "stdio")
    )

    local try = receiving:trying(function(group, timeout_ms)
      local answer
      local attempt = receiving:request("tools/call", Receiving.CALL, function(call)
        answer = ask(call, request, group) or answer
      end, timeout_ms)
      if not attempt.problem and values.get(answer, "result") == nil then
        attempt.problem = "the answer " .. values.show(answer)
      end
      return attempt
    end)
    variety.control(t, method, try)
    variety.try(t, method, all, try)
  end,
}
