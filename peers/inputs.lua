-- A sample of each kind of input request, and an answer that fits it.
local inputs = {}

---@param field string
---@param field_type? string
---@return table request
function inputs.elicit(field, field_type)
  return {
    method = "elicitation/create",
    params = {
      mode = "form",
      message = ("What is the %s?"):format(field),
      requestedSchema = {
        type = "object",
        properties = { [field] = { type = field_type or "string" } },
        required = { field },
      },
    },
  }
end

---The form that `inputs.ANSWERS` fits. Drivers of the official suite give that answer to any form.
inputs.CONFIRM = inputs.elicit("confirmed", "boolean")

inputs.SAMPLE = {
  method = "sampling/createMessage",
  params = {
    messages = { { role = "user", content = { type = "text", text = "Name a colour." } } },
    maxTokens = 16,
  },
}

inputs.LIST_ROOTS = { method = "roots/list", params = {} }

---By the method of the input request.
---@type table<string, table>
inputs.ANSWERS = {
  ["elicitation/create"] = { action = "accept", content = { confirmed = true } },
  ["sampling/createMessage"] = {
    role = "assistant",
    content = { type = "text", text = "teal" },
    model = "canned",
  },
  ["roots/list"] = { roots = { { uri = "file:///workspace", name = "workspace" } } },
}

return inputs
