-- Gives the application's answers to input requests: in retries, or to a legacy server as responses.
local forms = require("harness.lua.mcp.input.forms")
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local sampling = require("harness.lua.mcp.input.sampling")
local support = require("harness.lua.mcp.input.support")
local values = require("harness.lua.core.values")

local get = values.get

local layer = {
  rank = 50,
  most_rounds = 10,
  features = {
    "input-auto",
    "input-manual",
    "input-events",
    "elicitation",
    "elicitation-url",
    "elicitation-defaults",
    "sampling",
    "sampling-tools",
    "roots",
    "roots-change",
  },
  commands = {},
}

---@param params any those of a sampling request
---@return string? problem
function layer.sampling_problem(params)
  local messages = values.array(get(params, "messages"))
  local problem = sampling.mixed(messages) or sampling.unbalanced(messages)
  for _, message in ipairs(messages) do
    problem = problem or sampling.malformed(message)
  end
  return problem
end

---@param application Application
---@param request any
---@return table? error why the application is not to see the request
function layer.objection(application, request)
  local method, client = get(request, "method"), application.client
  if not client.handlers[method] or not client.capabilities[protocol.INPUT_CAPABILITY[method]] then
    return { code = protocol.METHOD_NOT_FOUND, message = "Method not found" }
  end
  local problem = support.lacks(client.capabilities, request) and "That was not declared"
    or method == inputs.SAMPLING and layer.sampling_problem(request.params)
  return problem and { code = protocol.INVALID_PARAMS, message = problem } or nil
end

---@param application Application
---@param request any a message, or an input request
---@return table? result
---@return table? error
function layer.answer(application, request)
  local objection, settings = layer.objection(application, request), application.settings
  if objection then
    return nil, objection
  end
  application.tell({
    event = "input",
    client = settings.client,
    method = request.method,
    params = request.params,
  })
  local result, schema =
    application.client.handlers[request.method], get(request, "params", "requestedSchema")
  if not schema or get(result, "action") ~= "accept" then
    return result --[[@as table]]
  end
  local content =
    values.merge(settings.apply_defaults and forms.defaults(schema) or nil, get(result, "content"))
  if not forms.fits(schema, content) then
    return nil, { code = protocol.INTERNAL_ERROR, message = "The answer does not fit the form" }
  end
  return { action = "accept", content = content }
end

---@param application Application
---@param asked table an input_required result
---@return table? members for the retry
---@return table? error
local function retry_members(application, asked)
  local requests, members = values.object(asked.inputRequests), { requestState = asked.requestState }
  for _, key in ipairs(values.keys(requests)) do
    local result, failure = layer.answer(application, requests[key])
    if failure then
      return nil, failure
    end
    members.inputResponses = values.merge(members.inputResponses, { [key] = result })
  end
  return members
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  local members, failure
  for _ = 0, layer.most_rounds do
    local report = proceed(values.merge(command, { params = values.merge(command.params, members) }))
    if get(report.result, "resultType") ~= "input_required" or command.manual then
      return report
    end
    members, failure = retry_members(application, assert(report.result))
    if failure then
      return { error = failure }
    end
  end
  return { error = { message = "too many rounds of input" } }
end

---@param application Application
---@param proceed fun(message: Message)
---@param message Message
function layer.receive(application, proceed, message)
  local asks = message.kind == "request" and protocol.INPUT_CAPABILITY[message.method]
  if not asks or protocol.is_modern(message.revision) then
    return proceed(message)
  end
  local result, failure = layer.answer(application, message)
  application.client:transmit({ jsonrpc = "2.0", id = message.id, result = result, error = failure })
end

---@param application Application
---@param command table
---@return Report
function layer.commands.roots(application, command)
  application.client.handlers[inputs.ROOTS] = { roots = command.roots }
  application.client:notify("notifications/roots/list_changed")
  return { result = {} }
end

return layer
