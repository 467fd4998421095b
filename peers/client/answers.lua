-- How the scripted client answers what a server asks of it.
local forms = require("peers.input.forms")
local inputs = require("peers.inputs")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

local answers = {}

---@param client Client
---@param request any a message, or an input request
---@return table? result nil if the client has no answer
---@return Bend? bend what a handler gave beside it
function answers.result_for(client, request)
  local method, params = values.get(request, "method"), values.get(request, "params")
  local handler = client.handlers[method]
  if type(handler) == "function" then
    return handler(request)
  elseif handler then
    return handler
  elseif not client.capabilities[protocol.INPUT_CAPABILITY[method]] then
    return method == "ping" and {} or nil
  elseif method ~= inputs.ELICITATION then
    return inputs.ANSWERS[method]
  end
  local is_form = values.get(params, "mode") ~= "url"
  return { action = "accept", content = is_form and forms.fill(values.get(params, "requestedSchema")) or nil }
end

---@param client Client
---@param request Message
---@return table response
---@return Bend? bend
function answers.respond(client, request)
  local result, bend = answers.result_for(client, request)
  local refusal = not result and { code = protocol.METHOD_NOT_FOUND, message = "Method not found" } or nil
  return { jsonrpc = "2.0", id = request.id, result = result, error = refusal }, bend
end

---@param client Client
---@param params table those of the first attempt
---@param result table the input_required result
---@return table params for the retry
function answers.retry_params(client, params, result)
  local responses
  for key, request in pairs(values.object(result.inputRequests)) do
    responses = responses or {}
    responses[key] = answers.result_for(client, request)
  end
  return values.merge(params, { inputResponses = responses, requestState = result.requestState })
end

return answers
