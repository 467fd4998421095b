-- Lets one rule judge input in both eras: it finds the input requests and the answers in a message,
-- whether they are messages themselves or members of a multi round-trip request.
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local input_messages = {}

---The members in which a modern message holds input requests, or their answers.
input_messages.CARRIERS = { "inputRequests", "inputResponses" }

---A retry does not say what each answer is to, but each kind has a member that the others lack.
local TELLTALES = { [inputs.ELICITATION] = "action", [inputs.SAMPLING] = "model", [inputs.ROOTS] = "roots" }

---@param object any
---@return any[] members in the order of their keys
local function members_of(object)
  local members = {}
  for i, key in ipairs(values.keys(values.object(object))) do
    members[i] = object[key]
  end
  return members
end

---@param result any
---@return boolean
function input_messages.asks(result)
  return values.get(result, "resultType") == "input_required"
end

---@param message Message a server's
---@return any[] requests
function input_messages.requests_in(message)
  if protocol.is_modern(message.revision) then
    return input_messages.asks(message.result) and members_of(message.result.inputRequests) or {}
  end
  return { message.kind == "request" and protocol.INPUT_CAPABILITY[message.method] and message or nil }
end

---Makes an `on_message` of a rule about a server's input requests of one kind.
---@param method string
---@param rule fun(check: Check, params: table, message: Message)
---@return fun(check: Check, message: Message)
function input_messages.on_asking(method, rule)
  return function(check, message)
    for _, request in ipairs(input_messages.requests_in(message)) do
      if values.get(request, "method") == method then
        rule(check, values.object(request.params), message)
      end
    end
  end
end

---Makes an `on_message` of a rule about a client's answers of one kind.
---@param method string
---@param rule fun(check: Check, answer: table, message: Message)
---@return fun(check: Check, message: Message)
function input_messages.on_answering(method, rule)
  return function(check, message)
    local is_result = message.request and message.request.method == method
    local found = is_result and { message.result }
      or protocol.NAMED_BY[message.method] and members_of(message.params.inputResponses)
    for _, answer in ipairs(found or {}) do
      if values.get(answer, TELLTALES[method]) ~= nil then
        rule(check, answer, message)
      end
    end
  end
end

---@param answer table
---@return boolean whether it is what some clients say in place of an error, when they lack the feature
local function gives_nothing(answer)
  return values.has({ "decline", "cancel" }, answer.action)
    or answer.roots ~= nil and not values.get(answer.roots, 1)
end

---Makes an `on_message` of the rule that a client which gives one kind of answer has declared it.
---@param method string
---@return fun(check: Check, message: Message)
function input_messages.declares(method)
  local name = protocol.INPUT_CAPABILITY[method]
  return input_messages.on_answering(method, function(check, answer, message)
    local declared = message:capabilities("client")
    if declared and (declared[name] or not gives_nothing(answer)) then
      check:value(
        declared[name],
        ("%s declared, since it is answered"):format(name),
        "capabilities",
        declared
      )
    end
  end)
end

return input_messages
