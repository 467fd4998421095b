-- Every message has the members that its revision's schema demands, with their types. The shapes
-- themselves are in harness/lua/mcp/shapes/.
local confined = require("harness.lua.core.confined")
local content = require("requirements.lib.content")
local payloads = require("harness.lua.trace.payloads")
local schemas = require("requirements.lib.schemas")
local shapes = require("harness.lua.mcp.shapes")

local READING = "Unknown methods, result types and members are legal. Whether the envelope, resultType and "
  .. "the cache hints are there is left to their own requirements. Numbers in form answers may have fractions."

---By the first word of a shape's name.
local AREAS = {
  initialize = "lifecycle",
  server = "lifecycle",
  ping = "lifecycle",
  tools = "tools",
  resources = "resources",
  prompts = "prompts",
  completion = "utilities",
  sampling = "input",
  elicitation = "input",
  roots = "input",
  input = "input",
  task = "tasks",
  tasks = "tasks",
  logging = "utilities",
  notifications = "utilities",
  subscriptions = "utilities",
}

---The shapes whose area is not that of their first word.
local OTHER_AREAS = {
  ["error -32021"] = "lifecycle",
  ["error -32022"] = "lifecycle",
  ["error -32042"] = "input",
  ["notifications/tasks/status"] = "tasks",
}

---@param payload Payload
---@return string? area
local function area_of(payload)
  return OTHER_AREAS[payload.shape] or AREAS[payload.shape:match("^%a*")]
end

---@param message Message
---@return string? area
local function area_of_message(message)
  local all = payloads.of(message)
  return all[2] and "several" or all[1] and area_of(all[1])
end

---@param id string
---@param areas string[]
---@param fields table
local function declare(id, areas, fields)
  local is_mine = { several = true }
  for _, area in ipairs(areas) do
    is_mine[area] = true
  end
  local function validate(check, message)
    local all = payloads.of(message)
    for i = 1, #all do
      local payload = all[i]
      local validator = (not all[2] or is_mine[area_of(payload)])
        and shapes.find(message.revision, payload.shape)
      if validator then
        schemas.report(check, payload.pointer, validator:validate(payload.value))
      end
    end
  end
  requirement(id)(values.merge({ level = "MUST", page = "basic/index#schema", reading = READING }, fields, {
    on_message = confined.to(area_of_message, validate, is_mine),
  }))
end

declare("shape:server:lifecycle", { "lifecycle" }, {
  role = "server",
  summary = "Discovery, the handshake, pings and the errors of negotiation have the schema's shape.",
})

declare("shape:server:tools", { "tools" }, {
  role = "server",
  needs = { "tools" },
  summary = "Tool listings and tool results have the schema's shape.",
})

declare("shape:server:resources", { "resources" }, {
  role = "server",
  needs = { "resources" },
  summary = "Listings of resources and templates, and their contents, have the schema's shape.",
})

declare("shape:server:prompts", { "prompts" }, {
  role = "server",
  needs = { "prompts" },
  summary = "Prompt listings and prompts have the schema's shape.",
  parts = { "Resource" },
  within = { "prompts/get result" },
  on_part = content.check_encoding,
})

declare("shape:server:input", { "input" }, {
  role = "server",
  summary = "Requests for sampling, elicitation and roots have the schema's shape.",
  trigger = "a request for which the server needs input",
  parts = content.ENCODED,
  within = { "sampling/createMessage" },
  on_part = content.check_encoding,
})

declare("shape:server:utilities", { "utilities" }, {
  role = "server",
  summary = "Notifications, completions and the other utilities have the schema's shape.",
  trigger = "a notification or a completion from the server",
})

declare("shape:server:tasks", { "tasks" }, {
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  summary = "Task handles, task states and requests about tasks have the schema's shape.",
  trigger = "a task",
})

declare("shape:client:lifecycle", { "lifecycle" }, {
  role = "client",
  summary = "Discovery, the handshake and pings have the schema's shape.",
})

declare("shape:client:requests", { "tools", "resources", "prompts", "utilities", "tasks" }, {
  role = "client",
  summary = "Other requests, notifications, and answers about tasks have the schema's shape.",
})

declare("shape:client:input", { "input" }, {
  role = "client",
  summary = "Answers to sampling, elicitation and roots have the schema's shape.",
  trigger = "a server that asks for input",
  parts = content.ENCODED,
  within = { "sampling/createMessage result" },
  on_part = content.check_encoding,
})
