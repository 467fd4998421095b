-- Notes what a legacy-only server is seen to use in one scenario run, of all that the stateless revision
-- takes away or changes.
local STEPS = require("harness.lua.commands.server.migration_steps")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

---The topics of the features that it may declare, the methods that it may answer, and those it may send.
local DECLARED = {
  logging = "logging",
  tasks = "tasks",
  ["prompts.listChanged"] = "changes",
  ["resources.listChanged"] = "changes",
  ["resources.subscribe"] = "changes",
  ["tools.listChanged"] = "changes",
}
local ANSWERED = {
  ping = "ping",
  ["logging/setLevel"] = "logging",
  ["resources/read"] = "caching",
  ["resources/subscribe"] = "changes",
  ["tasks/list"] = "tasks",
  ["tasks/result"] = "tasks",
}
for method in pairs(listings.BY_METHOD) do
  ANSWERED[method] = "caching"
end
local SENT = {
  ping = { "ping" },
  ["elicitation/create"] = { "requests" },
  ["roots/list"] = { "requests", "deprecated" },
  ["sampling/createMessage"] = { "requests", "deprecated" },
  ["notifications/elicitation/complete"] = { "elicitation-ids" },
  ["notifications/message"] = { "logging" },
  ["notifications/prompts/list_changed"] = { "changes" },
  ["notifications/resources/list_changed"] = { "changes" },
  ["notifications/resources/updated"] = { "changes" },
  ["notifications/tasks/status"] = { "tasks" },
  ["notifications/tools/list_changed"] = { "changes" },
}

---@class Migration
---@field seen table<string, table<string, true>> by topic, in words
local Migration = {}
Migration.__index = Migration

---@param topic? string
---@param words string
function Migration:note(topic, words)
  if topic then
    self.seen[topic] = self.seen[topic] or {}
    self.seen[topic][words] = true
  end
end

---@param subject Subject
---@param revision string
---@return Migration? migration nil unless it is a server that speaks only legacy revisions
function Migration.of(subject, revision)
  local features = get(subject.features, revision)
  if not values.has(features, "legacy-only") then
    return nil
  end
  local self = setmetatable({ seen = {} }, Migration)
  self:note("handshake", "speaks only revisions that begin with initialize")
  for _, feature in ipairs(features) do
    self:note(DECLARED[feature], "declares " .. feature)
  end
  return self
end

---@param message Message
function Migration:message(message)
  local answered = message.request and message.request.method
  if message.from ~= "server" then
    return
  elseif (message.channel.server.last_event_id or "") ~= "" and not message.channel.is_sse then
    self:note("resumption", "gives its events ids")
  end
  self:note(message.channel.is_sse and "http-sse" or nil, "serves it")
  if message.method then
    for _, topic in ipairs(SENT[message.method] or message.kind == "request" and { "requests" } or {}) do
      self:note(topic, "sends " .. values.clip(message.method, 80))
    end
    self:note(message.params.elicitationId and "elicitation-ids", "sends an elicitationId")
  elseif answered and message.result ~= nil then
    self:note(ANSWERED[answered], "answers " .. answered)
    for _, tool in ipairs(answered == "tools/list" and values.array(message.body.tools) or {}) do
      if values.has({ "optional", "required" }, get(tool, "execution", "taskSupport")) then
        self:note("tasks", "offers to run " .. values.show(tool.name, 80) .. " as a task")
      end
    end
  elseif answered == "resources/read" and get(message.error, "code") == protocol.RESOURCE_NOT_FOUND then
    self:note("not-found", "answers with error " .. protocol.RESOURCE_NOT_FOUND)
  end
end

---@param channel Channel whose response has begun
function Migration:http_response(channel)
  local verb, response = channel.client.verb, channel.server
  if channel.is_aside or channel.is_sse or response.status ~= 200 then
    return
  end
  self:note(response.headers["mcp-session-id"] and "sessions", "gives out an Mcp-Session-Id")
  self:note(verb == "POST" and "headers" or nil, "serves Streamable HTTP")
  -- The stream of HTTP+SSE is not known for one yet, but it is opened without a handshake.
  local is_standalone = verb == "GET" and channel.conversation.declared.client and not channel.resumes
  self:note(
    is_standalone and response.media_type == "text/event-stream" and "get-stream" or nil,
    "answers GET with an event stream"
  )
end

---@param redactor Redactor
---@return table migration as harness/results/migration.h has it
function Migration:report(redactor)
  local steps = json.array()
  for place, step in ipairs(STEPS) do
    steps[#steps + 1] = self.seen[step.topic]
      and {
        place = place,
        topic = step.topic,
        title = step.title,
        change = step.change,
        link = ("https://modelcontextprotocol.io/specification/%s/%s"):format(protocol.MODERN, step.page),
        seen = redactor:scrub(values.keys(self.seen[step.topic])),
      }
  end
  return { revision = protocol.MODERN, steps = steps }
end

return Migration
