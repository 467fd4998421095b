-- A sample of each kind of input request, and an answer that fits it.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local inputs = {}

inputs.ELICITATION, inputs.SAMPLING, inputs.ROOTS =
  "elicitation/create", "sampling/createMessage", "roots/list"
inputs.COMPLETED = "notifications/elicitation/complete"
inputs.URL_REQUIRED = -32042

---@param fields table<string, table>
---@param required? string[]
---@return table request
function inputs.form(fields, required)
  local schema = { type = "object", properties = fields, required = required }
  return {
    method = inputs.ELICITATION,
    params = { mode = "form", message = "Please fill this in.", requestedSchema = schema },
  }
end

---@param field string
---@param field_type? string
---@return table request
function inputs.elicit(field, field_type)
  return inputs.form({ [field] = { type = field_type or "string" } }, { field })
end

---@param url string
---@param id? string which only a legacy revision has
---@return table request
function inputs.visit(url, id)
  return {
    method = inputs.ELICITATION,
    params = { mode = "url", message = "Please go on in your browser.", url = url, elicitationId = id },
  }
end

---@param role string
---@param text string
---@return table message
function inputs.says(role, text)
  return { role = role, content = { type = "text", text = text } }
end

---@param messages table[]
---@param more? table further parameters
---@return table request
function inputs.sample(messages, more)
  return { method = inputs.SAMPLING, params = values.merge({ messages = messages, maxTokens = 16 }, more) }
end

---The form that `inputs.ANSWERS` fits. Drivers of the official suite give that answer, or the defaults.
inputs.CONFIRM = inputs.form({ confirmed = { type = "boolean", default = true } }, { "confirmed" })

---A field of each type, with a default.
inputs.DEFAULTS = inputs.form({
  name = { type = "string", default = "John Doe" },
  age = { type = "integer", default = 30 },
  score = { type = "number", default = 95.5 },
  status = { type = "string", enum = { "active", "inactive", "pending" }, default = "active" },
  verified = { type = "boolean", default = true },
})

inputs.SAMPLE = inputs.sample({ inputs.says("user", "Name a colour.") })

inputs.TOOLS = { { name = "look_up", inputSchema = { type = "object" } } }
inputs.SAMPLE_WITH_TOOLS = inputs.sample(inputs.SAMPLE.params.messages, { tools = inputs.TOOLS })

---A model's answer to that, which calls the tool twice.
inputs.TOOL_USES = {
  role = "assistant",
  content = {
    { type = "tool_use", id = "use-1", name = "look_up", input = {} },
    { type = "tool_use", id = "use-2", name = "look_up", input = {} },
  },
  model = "canned",
  stopReason = "toolUse",
}

---@param uses table[] tool_use blocks
---@return table[] messages a question, those uses, and their results
function inputs.tool_turn(uses)
  local results = {}
  for i, use in ipairs(uses) do
    results[i] = { type = "tool_result", toolUseId = use.id, content = { { type = "text", text = "teal" } } }
  end
  return {
    inputs.SAMPLE.params.messages[1],
    { role = "assistant", content = uses },
    { role = "user", content = results },
  }
end

inputs.LIST_ROOTS = { method = inputs.ROOTS, params = {} }

---By the method of the input request.
---@type table<string, table>
inputs.ANSWERS = {
  [inputs.ELICITATION] = { action = "accept", content = { confirmed = true } },
  [inputs.SAMPLING] = values.merge(inputs.says("assistant", "teal"), { model = "canned" }),
  [inputs.ROOTS] = { roots = { { uri = "file:///workspace", name = "workspace" } } },
}

---@param revision string
---@return table capabilities those of a client that takes all the input which the revision has
function inputs.capabilities(revision)
  if protocol.revision(revision).elicitation_modes then
    return { elicitation = { form = {}, url = {} }, sampling = { tools = {} }, roots = {} }
  end
  return { elicitation = protocol.revision(revision).elicitation and {} or nil, sampling = {}, roots = {} }
end

return inputs
