-- Every message has the members that its revision's schema demands, with their types. The shapes
-- themselves are in peers/shapes/.
local schemas = require("requirements.lib.schemas")
local shapes = require("harness.lua.mcp.shapes")

local READING = "Unknown methods, result types and members are legal. Whether the envelope, resultType and "
  .. "the cache hints are there is left to their own requirements. Numbers in form answers may have fractions."

---By the first word of a method.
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
  tasks = "tasks",
  logging = "utilities",
  notifications = "utilities",
  subscriptions = "utilities",
}

local ERROR_AREAS = { [-32021] = "lifecycle", [-32022] = "lifecycle", [-32042] = "input" }

---@param method string
---@return string? area
local function area_of(method)
  local word = method:match("^%a*")
  return method == "notifications/tasks/status" and "tasks" or AREAS[word]
end

---@param response Message
---@return string? area
---@return string? shape
local function classify_result(response)
  local request = response.request
  if not request or request.kind ~= "request" then
    return nil
  elseif not protocol.is_modern(response.revision) then
    if
      request.params.task ~= nil
      and response.result.task ~= nil
      and protocol.revision(response.revision).core_tasks
    then
      return "tasks", "task handle"
    end
  elseif request.deliberate and request.meta[META.protocol_version] ~= response.revision then
    -- A dual-era server may take a request with another version, or none, for a legacy one.
    return nil
  elseif response.result.resultType == "input_required" then
    return "input", "input required"
  elseif (response.result.resultType or "complete") ~= "complete" then
    return nil
  end
  return area_of(request.method), request.method .. " result"
end

---What is no object at all is for jsonrpc:message:well-formed.
---@type fun(message: Message): (area: string?, shape: string?, member: string?)
local classify = values.once_in_a_row(function(message)
  if message.method and (message.value.params == nil or values.is_object(message.value.params)) then
    return area_of(message.method), message.method, "params"
  elseif values.is_object(message.result) then
    local area, shape = classify_result(message)
    return area, shape, "result"
  end
  local code = values.get(message.error, "code")
  return ERROR_AREAS[code], ERROR_AREAS[code] and ("error %d"):format(code), "error"
end)

---@param check Check
---@param message Message
---@param shape string
---@param pointer string
---@param value any
local function hold(check, message, shape, pointer, value)
  local validator = shapes.find(message.revision, shape)
  if validator then
    schemas.report(check, pointer, validator:validate(value))
  end
end

---@param id string
---@param areas string[]
---@param fields table
local function declare(id, areas, fields)
  local is_mine, also = {}, fields.on_message
  for _, area in ipairs(areas) do
    is_mine[area] = true
  end
  requirement(id)(values.merge({ level = "MUST", page = "basic/index#schema", reading = READING }, fields, {
    on_message = function(check, message)
      local area, shape, member = classify(message)
      if is_mine[area] then
        hold(check, message, shape --[[@as string]], "/" .. member, message[member])
      elseif also then
        also(check, message)
      end
    end,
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
})

declare("shape:server:input", { "input" }, {
  role = "server",
  summary = "Requests for sampling, elicitation and roots have the schema's shape.",
  trigger = "a request for which the server needs input",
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
  on_message = function(check, message)
    if protocol.NAMED_BY[message.method] and message.params.inputResponses ~= nil then
      hold(check, message, "input responses", "/params/inputResponses", message.params.inputResponses)
    end
  end,
})
