-- The shapes of what a server asks of a client, and of the answers. A legacy server makes requests of
-- its own, and a modern one puts them in a result.
local notation = require("harness.lua.mcp.shapes.notation")

local one_of, optional, tagged = notation.one_of, notation.optional, notation.tagged

---@param era ShapeEra
---@return table<string, Shape>
return function(era)
  local since, only, modern, legacy = era.since, era.only, era.modern, era.legacy
  local function elicits(shape)
    return since("2025-06-18", shape)
  end
  return {
    Asking = legacy { "Request", "AsTask" } or {},
    Answer = legacy("Result") or {},

    SampledBlock = tagged("type", {
      text = "Text",
      image = "Media",
      audio = since("2025-03-26", "Media"),
      tool_use = since("2025-11-25", { "WithMeta", id = "string", name = "string", input = "object" }),
      tool_result = since("2025-11-25", { "WithMeta", "ToolOutput", toolUseId = "string" }),
    }),
    SampledMessage = {
      role = "Role",
      content = since("2025-11-25", "SampledBlock|SampledBlock[]") or "SampledBlock",
      _meta = since("2025-11-25", "object?"),
    },
    ModelHint = { name = "string?" },
    ["sampling/createMessage"] = {
      "Asking",
      messages = "SampledMessage[]",
      maxTokens = "integer",
      modelPreferences = optional {
        hints = "ModelHint[]?",
        costPriority = "Fraction?",
        speedPriority = "Fraction?",
        intelligencePriority = "Fraction?",
      },
      systemPrompt = "string?",
      includeContext = optional(one_of("none", "thisServer", "allServers")),
      temperature = "number?",
      stopSequences = "string[]?",
      metadata = "object?",
      tools = since("2025-11-25", "Tool[]?"),
      toolChoice = since("2025-11-25", optional { mode = optional(one_of("auto", "required", "none")) }),
    },
    ["sampling/createMessage result"] = {
      "Answer",
      "SampledMessage",
      model = "string",
      stopReason = "string?",
    },

    Root = { "WithMeta", uri = "string", name = "string?" },
    ["roots/list"] = legacy("Request") or "WithMeta",
    ["roots/list result"] = { "Answer", roots = "Root[]" },
    ["notifications/roots/list_changed"] = legacy("Notification"),

    Labelled = { title = "string?", description = "string?" },
    AnyText = { "Labelled", default = since("2025-11-25", "string?") },
    FreeText = {
      "AnyText",
      minLength = "integer?",
      maxLength = "integer?",
      format = optional(one_of("email", "uri", "date", "date-time")),
    },
    Choice = { "AnyText", enum = "string[]", enumNames = only("2025-06-18", "string[]?") },
    Option = { const = "string", title = "string" },
    TitledChoice = { "AnyText", oneOf = "Option[]" },
    Choices = { type = one_of("string"), enum = "string[]" },
    TitledChoices = { anyOf = "Option[]" },
    Amount = {
      "Labelled",
      minimum = "number?",
      maximum = "number?",
      default = since("2025-11-25", "number?"),
    },
    Field = tagged("type", {
      string = since("2025-11-25", "FreeText|Choice|TitledChoice") or "FreeText|Choice",
      number = "Amount",
      integer = "Amount",
      boolean = { "Labelled", default = "boolean?" },
      array = since("2025-11-25", {
        "Labelled",
        items = "Choices|TitledChoices",
        minItems = "integer?",
        maxItems = "integer?",
        default = "string[]?",
      }),
    }),
    Form = {
      "Asking",
      message = "string",
      requestedSchema = { "ObjectSchema", properties = "Field{}", required = "string[]?" },
    },
    Visit = {
      "Asking",
      mode = one_of("url"),
      message = "string",
      url = "string",
      elicitationId = legacy("string"),
    },
    Entry = since("2025-11-25", "string|number|boolean|string[]") or "string|number|boolean",
    ["elicitation/create"] = since("2025-11-25", tagged("mode", { form = "Form", url = "Visit" }, "form"))
      or elicits("Form"),
    ["elicitation/create result"] = elicits {
      "Answer",
      action = one_of("accept", "decline", "cancel"),
      content = "Entry{}?",
    },
    ["notifications/elicitation/complete"] = only("2025-11-25", { "Notification", elicitationId = "string" }),
    ["error -32042"] = only("2025-11-25", { data = { elicitations = "Visit[]" } }),

    InputRequest = tagged("method", {
      ["sampling/createMessage"] = { params = "sampling/createMessage" },
      ["elicitation/create"] = { params = "elicitation/create" },
      ["roots/list"] = { params = "roots/list?" },
    }),
    InputResponse = "sampling/createMessage result|elicitation/create result|roots/list result",
    ["input required"] = modern { "Result", inputRequests = "InputRequest{}?", requestState = "string?" },
    ["input requests"] = modern("InputRequest{}"),
    ["input responses"] = modern("InputResponse{}"),
  }
end
