-- The shapes of content, tools, resources, prompts and completion.
local notation = require("harness.lua.mcp.shapes.notation")

local one_of, optional, tagged = notation.one_of, notation.optional, notation.tagged

---@param era ShapeEra
---@return table<string, Shape>
return function(era)
  local since, only, modern, legacy = era.since, era.only, era.modern, era.legacy
  return {
    Annotations = {
      audience = "Role[]?",
      priority = "Fraction?",
      lastModified = since("2025-06-18", "string?"),
    },
    Annotated = { "WithMeta", annotations = "Annotations?" },
    Text = { "Annotated", text = "string" },
    Media = { "Annotated", data = "string", mimeType = "string" },
    Content = tagged("type", {
      text = "Text",
      image = "Media",
      audio = since("2025-03-26", "Media"),
      resource = { "Annotated", resource = "Contents" },
      resource_link = since("2025-06-18", "Resource"),
    }),
    Offered = { "Named", "WithIcons", "WithMeta", description = "string?" },
    Retry = { "Request", requestState = modern("string?") },

    ObjectSchema = {
      type = one_of("object"),
      ["$schema"] = since("2025-11-25", "string?"),
      properties = legacy("object{}?"),
      required = legacy("string[]?"),
    },
    Tool = {
      "Offered",
      inputSchema = "ObjectSchema",
      outputSchema = modern(optional { ["$schema"] = "string?" }) or since("2025-06-18", "ObjectSchema?"),
      annotations = since("2025-03-26", "ToolHints?"),
      execution = only(
        "2025-11-25",
        optional { taskSupport = optional(one_of("forbidden", "optional", "required")) }
      ),
    },
    ToolHints = {
      title = "string?",
      readOnlyHint = "boolean?",
      destructiveHint = "boolean?",
      idempotentHint = "boolean?",
      openWorldHint = "boolean?",
    },
    ToolOutput = {
      content = "Content[]",
      structuredContent = legacy(since("2025-06-18", "object?")),
      isError = "boolean?",
    },
    ["tools/list"] = "PageRequest",
    ["tools/list result"] = { "Page", tools = "Tool[]" },
    ["tools/call"] = { "Retry", "AsTask", name = "string", arguments = "object?" },
    ["tools/call result"] = { "Result", "ToolOutput" },
    ["notifications/tools/list_changed"] = "Notification",

    Resource = { "Offered", "Annotated", uri = "string", mimeType = "string?", size = "integer?" },
    Template = { "Offered", "Annotated", uriTemplate = "string", mimeType = "string?" },
    TextContents = { "WithMeta", uri = "string", mimeType = "string?", text = "string" },
    BlobContents = { "WithMeta", uri = "string", mimeType = "string?", blob = "string" },
    Contents = "TextContents|BlobContents",
    ["resources/list"] = "PageRequest",
    ["resources/list result"] = { "Page", resources = "Resource[]" },
    ["resources/templates/list"] = "PageRequest",
    ["resources/templates/list result"] = { "Page", resourceTemplates = "Template[]" },
    ["resources/read"] = { "Retry", uri = "string" },
    ["resources/read result"] = { "Result", contents = "Contents[]" },
    ["resources/subscribe"] = legacy { "Request", uri = "string" },
    ["resources/subscribe result"] = legacy("Result"),
    ["resources/unsubscribe"] = legacy("resources/subscribe"),
    ["resources/unsubscribe result"] = legacy("Result"),
    ["notifications/resources/updated"] = { "Notification", uri = "string" },
    ["notifications/resources/list_changed"] = "Notification",

    Prompt = { "Offered", arguments = "PromptArgument[]?" },
    PromptArgument = { "Named", description = "string?", required = "boolean?" },
    PromptMessage = { role = "Role", content = "Content" },
    ["prompts/list"] = "PageRequest",
    ["prompts/list result"] = { "Page", prompts = "Prompt[]" },
    ["prompts/get"] = { "Retry", name = "string", arguments = "string{}?" },
    ["prompts/get result"] = { "Result", description = "string?", messages = "PromptMessage[]" },
    ["notifications/prompts/list_changed"] = "Notification",

    ["completion/complete"] = {
      "Request",
      ref = tagged("type", { ["ref/prompt"] = "Named", ["ref/resource"] = { uri = "string" } }),
      argument = { name = "string", value = "string" },
      context = since("2025-06-18", optional { arguments = "string{}?" }),
    },
    ["completion/complete result"] = {
      "Result",
      completion = { values = "string[]", total = "integer?", hasMore = "boolean?" },
    },
  }
end
