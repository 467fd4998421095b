-- The revisions that are judged, oldest first. A row gives what its revision changed, and inherits the
-- rest from the row before it. Code reads a row through `protocol.revision`, and compares no dates.

---@class Revision
---@field name string
---@field era? "legacy"|"modern" a legacy client begins with initialize, and a modern one has no session
---@field new_methods? string[] for those that a peer could send too early
---@field removed_methods? string[] what a client may no longer send
---@field http_sse? boolean its HTTP transport is HTTP+SSE
---@field batches? boolean
---@field version_header? boolean a client sends MCP-Protocol-Version
---@field stream_polling? boolean a server primes a stream, and may close it early
---@field disconnect_is_defined? boolean it says whether closing a stream cancels its request
---@field completions_capability? boolean
---@field completion_context? boolean
---@field audio? boolean this and the next are kinds of content block
---@field resource_link? boolean
---@field elicitation? boolean
---@field elicitation_modes? boolean forms and URLs, and fields with several choices
---@field default_dialect? boolean a schema without $schema is 2020-12
---@field core_tasks? boolean tasks are in the specification itself, and not in an extension
---@field resource_indicators? boolean a token names the server that it is for
---@field tool_name_rules? boolean

---@type Revision[]|table[]
return {
  { name = "2024-11-05", era = "legacy", http_sse = true },
  {
    name = "2025-03-26",
    http_sse = false,
    batches = true,
    disconnect_is_defined = true,
    completions_capability = true,
    audio = true,
  },
  {
    name = "2025-06-18",
    new_methods = { "elicitation/create" },
    batches = false,
    version_header = true,
    completion_context = true,
    resource_link = true,
    elicitation = true,
    resource_indicators = true,
  },
  {
    name = "2025-11-25",
    new_methods = {
      "notifications/elicitation/complete",
      "notifications/tasks/status",
      "tasks/cancel",
      "tasks/get",
      "tasks/list",
      "tasks/result",
    },
    stream_polling = true,
    elicitation_modes = true,
    default_dialect = true,
    core_tasks = true,
    tool_name_rules = true,
  },
  {
    name = "2026-07-28",
    era = "modern",
    new_methods = { "notifications/subscriptions/acknowledged", "subscriptions/listen" },
    removed_methods = {
      "logging/setLevel",
      "notifications/initialized",
      "notifications/roots/list_changed",
      "ping",
      "resources/subscribe",
      "resources/unsubscribe",
      "tasks/list",
      "tasks/result",
    },
    core_tasks = false,
  },
}
