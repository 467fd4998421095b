-- How the scripted client answers what a server asks of it.
local forms = require("harness.lua.mcp.input.forms")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local answers = {}

---A wrong form is the server's fault, and must not draw an answer that is wrong too.
---@param client Client
---@param params any
---@return table
local function content_for(client, params)
  local content = forms.fill(values.get(params, "requestedSchema"))
  for name, value in pairs(content) do
    local is_choices = protocol.revision(client.revision).elicitation_modes
      and type(values.get(value, 1)) == "string"
    if not is_choices and not values.has({ "string", "number", "boolean" }, json.type(value)) then
      content[name] = nil
    end
  end
  for name, value in pairs(client.form_values or {}) do
    if values.get(params, "requestedSchema", "properties", name) then
      content[name] = value
    end
  end
  return content
end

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
  return { action = "accept", content = is_form and content_for(client, params) or nil }
end

---@param client Client
---@param request Message
---@return table response
---@return Bend? bend
function answers.respond(client, request)
  local result, bend = answers.result_for(client, request)
  local code = values.get(bend, "code")
  local refusal = not result
      and { code = code or protocol.METHOD_NOT_FOUND, message = code and "Refused" or "Method not found" }
    or nil
  local task = protocol.INPUT_CAPABILITY[request.method]
    and values.is_object(result)
    and tasks.tag_of(request)
  result = task and tasks.tagged(result, task) or result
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
    local is_input = protocol.INPUT_CAPABILITY[values.get(request, "method")]
    responses[key] = is_input and answers.result_for(client, request) or nil
  end
  local state = type(result.requestState) == "string" and result.requestState or nil
  return values.merge(params, { inputResponses = responses, requestState = state })
end

return answers
