-- What the rules about elicitation, sampling and roots share, in both eras.
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local input_messages = {}

---An answer does not say what it is to, but each kind has a member that the others lack.
local TELLTALES = { [inputs.ELICITATION] = "action", [inputs.SAMPLING] = "content", [inputs.ROOTS] = "roots" }

---@param method string
---@param answer any
---@return boolean whether it is of that kind, even if it is malformed
function input_messages.is_answer_to(method, answer)
  return values.get(answer, TELLTALES[method]) ~= nil and (method ~= inputs.SAMPLING or answer.action == nil)
end

---@param answer table
---@param message Message the client's, which has it
---@return table? params of the input request that it answers, if that was seen and is of its kind
function input_messages.question_of(answer, message)
  local request = message:origin()
  if protocol.is_modern(message.revision) then
    local asked = values.object(values.get(message.round or message:task(), "asked"))
    request = nil
    for key, given in pairs(message.params.inputResponses) do
      request = given == answer and asked[key] or request
    end
  end
  local is_of_kind = input_messages.is_answer_to(values.get(request, "method"), answer)
  return request and is_of_kind and values.object(request.params) or nil
end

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

---A task's input requests may rest on what its call declared, and not only on the poll. The script's own
---task asks whatever its scenario says.
---@param check Check
---@param message Message that asks for input, or gives it
---@return table? capabilities the client's; nil if they are not known
function input_messages.declared(check, message)
  local declared = message:capabilities("client")
  if not (protocol.is_modern(message.revision) and message:task_id()) then
    return declared
  end
  local origin = check.is_of_subject and message:origin()
  local earlier = origin and origin:capabilities("client")
  return earlier and values.merge(declared, earlier) or nil
end

---@param answer table
---@return boolean whether it is what some clients say in place of an error, when they lack the feature
local function gives_nothing(answer)
  return values.has({ "decline", "cancel" }, answer.action)
    or answer.roots ~= nil and not values.get(answer.roots, 1)
end

---Makes an `on_part` of the rule that a client which gives one kind of answer has declared it.
---@param method string
---@return fun(check: Check, answer: table, message: Message)
function input_messages.declares(method)
  local name = protocol.INPUT_CAPABILITY[method]
  return function(check, answer, message)
    local declared = message.method ~= "tasks/update" and message:capabilities("client")
    if declared and (declared[name] or not gives_nothing(answer)) then
      check:value(
        declared[name],
        ("%s declared, since it is answered"):format(name),
        "capabilities",
        declared
      )
    end
  end
end

return input_messages
