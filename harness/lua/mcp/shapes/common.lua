-- The shapes that all messages build on, and those of the lifecycle and the utilities.
local META = require("harness.lua.mcp.protocol").META
local notation = require("harness.lua.mcp.shapes.notation")

local one_of, optional = notation.one_of, notation.optional

---@param era ShapeEra
---@return table<string, Shape>
return function(era)
  local since, only, modern, legacy = era.since, era.only, era.modern, era.legacy
  local function task_support(requests)
    return only(
      "2025-11-25",
      optional { list = "object?", cancel = "object?", requests = optional(requests) }
    )
  end
  return {
    Id = "string|integer",
    Role = one_of("user", "assistant"),
    Level = one_of("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"),
    Fraction = notation.limited("number", { minimum = 0, maximum = 1 }),
    Named = { name = "string", title = since("2025-06-18", "string?") },
    WithMeta = { _meta = since("2025-06-18", "object?") },
    WithIcons = { icons = since("2025-11-25", "Icon[]?") },
    Icon = {
      src = "string",
      mimeType = "string?",
      sizes = "string[]?",
      theme = optional(one_of("light", "dark")),
    },
    Implementation = {
      "Named",
      "WithIcons",
      version = "string",
      description = since("2025-11-25", "string?"),
      websiteUrl = since("2025-11-25", "string?"),
    },

    ListCapability = { listChanged = "boolean?" },
    Extensible = { experimental = "object{}?", extensions = modern("object{}?") },
    ClientCapabilities = {
      "Extensible",
      roots = modern("object?") or "ListCapability?",
      sampling = since("2025-11-25", optional { context = "object?", tools = "object?" }) or "object?",
      elicitation = since("2025-11-25", optional { form = "object?", url = "object?" })
        or since("2025-06-18", "object?"),
      tasks = task_support {
        sampling = optional { createMessage = "object?" },
        elicitation = optional { create = "object?" },
      },
    },
    ServerCapabilities = {
      "Extensible",
      logging = "object?",
      completions = since("2025-03-26", "object?"),
      prompts = "ListCapability?",
      tools = "ListCapability?",
      resources = optional { "ListCapability", subscribe = "boolean?" },
      tasks = task_support { tools = optional { call = "object?" } },
    },

    Request = {
      _meta = optional {
        progressToken = "Id?",
        [META.protocol_version] = modern("string?"),
        [META.client_info] = modern("Implementation?"),
        [META.client_capabilities] = modern("ClientCapabilities?"),
        ["io.modelcontextprotocol/logLevel"] = modern("Level?"),
      },
    },
    Notification = { _meta = optional { [META.subscription_id] = modern("Id?") } },
    Result = { _meta = optional { [META.server_info] = modern("Implementation?") } },
    PageRequest = { "Request", cursor = "string?" },
    Page = { "Result", nextCursor = "string?" },

    Greeting = { "Result", capabilities = "ServerCapabilities", instructions = "string?" },
    ["server/discover"] = modern("Request"),
    ["server/discover result"] = modern { "Greeting", supportedVersions = "string[]" },
    ["initialize"] = legacy {
      "Request",
      protocolVersion = "string",
      capabilities = "ClientCapabilities",
      clientInfo = "Implementation",
    },
    ["initialize result"] = legacy { "Greeting", protocolVersion = "string", serverInfo = "Implementation" },
    ["notifications/initialized"] = legacy("Notification"),
    ["ping"] = legacy("Request"),
    ["ping result"] = legacy("Result"),
    ["error -32021"] = modern { data = { requiredCapabilities = "ClientCapabilities" } },
    ["error -32022"] = modern { data = { supported = "string[]", requested = "string" } },

    ["notifications/cancelled"] = {
      "Notification",
      requestId = only("2025-11-25", "Id?") or "Id",
      reason = "string?",
    },
    ["notifications/progress"] = {
      "Notification",
      progressToken = "Id",
      progress = "number",
      total = "number?",
      message = since("2025-03-26", "string?"),
    },
    ["logging/setLevel"] = legacy { "Request", level = "Level" },
    ["logging/setLevel result"] = legacy("Result"),
    ["notifications/message"] = { "Notification", level = "Level", logger = "string?", data = "any" },

    Filter = {
      toolsListChanged = "boolean?",
      promptsListChanged = "boolean?",
      resourcesListChanged = "boolean?",
      resourceSubscriptions = "string[]?",
    },
    ["subscriptions/listen"] = modern { "Request", notifications = "Filter" },
    ["subscriptions/listen result"] = modern {
      _meta = { [META.server_info] = "Implementation?", [META.subscription_id] = "Id" },
    },
    ["notifications/subscriptions/acknowledged"] = modern { "Notification", notifications = "Filter" },
  }
end
