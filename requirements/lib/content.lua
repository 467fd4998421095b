-- Finds the parts of a server's result that rules about resources and content look at.
local values = require("harness.lua.core.values")

local get = values.get

local content = {}

---@param result any
---@return table[] blocks of a prompt's messages, or of a tool's result
function content.blocks(result)
  local blocks = values.filter(values.array(get(result, "content")), values.is_object)
  for _, message in ipairs(values.array(get(result, "messages"))) do
    blocks[#blocks + 1] = values.is_object(get(message, "content")) and message.content or nil
  end
  return blocks
end

---@type fun(result: any): table[] those of its resources, templates and blocks
content.annotations = values.once_in_a_row(function(result)
  local found = {}
  for _, list in ipairs({
    content.blocks(result),
    values.array(get(result, "resources")),
    values.array(get(result, "resourceTemplates")),
  }) do
    for _, item in ipairs(list) do
      found[#found + 1] = values.is_object(get(item, "annotations")) and item.annotations or nil
    end
  end
  return found
end)

---Whether a response is a result that ends its request, and is not a call for input or a task.
---@param response Message|Call
---@return boolean
function content.is_final(response)
  return values.is_object(response.result) and (response.result.resultType or "complete") == "complete"
end

---Makes the rule that what a server serves is among its capabilities.
---@param capability string
---@param ... string[] the paths in a result of the lists that show it serves something
---@return fun(check: Check, response: Message)
function content.declared_rule(capability, ...)
  local paths = { ... }
  return function(check, response)
    local declared, serves = response:capabilities("server"), false
    for _, path in ipairs(paths) do
      serves = serves or values.array(get(response.result, table.unpack(path)))[1] ~= nil
    end
    if declared and serves then
      check:value(declared[capability], "the capability " .. capability, "the capabilities", declared)
    end
  end
end

return content
