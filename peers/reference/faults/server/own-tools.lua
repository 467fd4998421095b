-- Servers with no fixtures, whose faults show only in ordinary resources, or when --call names a tool.
local Server = require("peers.server")
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")
local stdio = require("peers.server.stdio")

local CALL, PROGRESS, UPDATED =
  "server/tools/call", "notifications/progress", "notifications/resources/updated"
local WATCHED = "test://watched-resource"
local HARMLESS = { inputSchema = { type = "object" }, annotations = { destructiveHint = false } }
local DONE = builders.tool_result("done")

---@param call ServerCall
local function count(call)
  for done = 1, 3 do
    coroutines.pause(10)
    if call.meta.progressToken then
      call:notify(PROGRESS, { progressToken = call.meta.progressToken, progress = done })
    end
  end
  call:result(DONE)
end

---@param can_cancel fun(id: any): boolean
---@return Reply
local function waiting(can_cancel)
  return function(call)
    local is_cancelled = coroutines.wait(function()
      return not call:is_open() and can_cancel(call.id)
    end, 500)
    if not is_cancelled then
      call.message.cancelled = nil
      call:result(DONE)
    end
  end
end

---@param call ServerCall
local function save(call)
  call.server:publish(UPDATED, { uri = WATCHED })
  call:result(DONE)
end

---@param requirement? string
---@param name string
---@param serve Reply of its one tool, "work"
---@param edit? fun()
---@param more? table
---@return Mutation
local function with_tool(requirement, name, serve, edit, more)
  local mutation = { requirement = requirement, name = name, scenario = CALL, calls = { "work" } }
  function mutation.apply()
    serving.with_options({ tools = { work = builders.tool(serve, HARMLESS) } })()
    if edit then
      edit()
    end
  end
  for key, value in pairs(more or {}) do
    mutation[key] = value
  end
  return mutation
end

return {
  {
    requirement = "resources:read:missing-never-empty",
    name = "has no contents for what a template does not find",
    scenario = "server/resources/missing-nearby",
    apply = serving.method("resources/read", function(usual, call)
      if call.params.uri:find("^test://template/%a") then
        return call:result({ contents = json.array() })
      end
      usual(call)
    end),
  },
  with_tool(
    "message:members:reads-any-form",
    "crashes on a call that has no arguments",
    count,
    server_takes(function(call)
      return call.method == "tools/call"
        and call.params.arguments == nil
        and call:error(protocol.INTERNAL_ERROR) == nil
    end)
  ),
  with_tool("progress:report:rises", "reports under the token of the latest call", function(call)
    call.server.state.token = call.meta.progressToken
    for done = 1, 3 do
      coroutines.pause(30)
      if call.server.state.token then
        call:notify(PROGRESS, { progressToken = call.server.state.token, progress = done })
      end
    end
    call:result(DONE)
  end, nil, { transport = "stdio" }),
  with_tool("http:stream:related-notifications", "copies progress to each subscription", function(call)
    for _, listen in ipairs(call.meta.progressToken and call.server.subscriptions or {}) do
      listen:notify(PROGRESS, { progressToken = call.meta.progressToken, progress = 0 })
    end
    count(call)
  end),
  with_tool(
    "subscriptions:listen:server:tags-notifications",
    "tags an update with the id as a string",
    save,
    serving.sending(UPDATED, function(params)
      params._meta[protocol.META.subscription_id] = tostring(params._meta[protocol.META.subscription_id])
    end)
  ),
  with_tool(
    "cancellation:work:stops",
    "cancels only a call whose id is a number",
    waiting(math.type),
    nil,
    { transport = "stdio", revision = protocol.MODERN }
  ),
  with_tool(
    nil,
    "has a tool that cannot be cancelled",
    waiting(function()
      return false
    end),
    nil,
    { transport = "stdio", revision = protocol.MODERN }
  ),
  with_tool(nil, "has a tool that reports progress", count),
  with_tool(nil, "has a tool that updates a resource", save),
  {
    requirement = "stdio:shutdown:exits-at-end-of-input",
    name = "outlives its input while a resource is watched",
    scenario = "server/stdio/shutdown",
    stalls = true,
    apply = edits.wrapping(stdio, "serve_own_streams", function(original, server)
      local pipe = original(server)
      edits.wrapping(Server, "reply_for", function(usual, self, call)
        pipe.lingers = pipe.lingers or (call.params.notifications or {}).resourceSubscriptions ~= nil
        return usual(self, call)
      end)()
      return pipe
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-id",
    name = "loses a string id when it refuses a header",
    scenario = "server/jsonrpc/ids-in-refusals",
    transport = "http",
    revision = protocol.MODERN,
    apply = edits.server_errors(protocol.HEADER_MISMATCH, function(_, message)
      message.id = type(message.id) == "string" and json.null or message.id
    end),
  },
  {
    requirement = "jsonrpc:response:echoes-id",
    name = "refuses a header that differs from the body without the id",
    scenario = "server/jsonrpc/ids-in-refusals",
    transport = "http",
    revision = protocol.MODERN,
    apply = edits.server_errors(protocol.HEADER_MISMATCH, function(_, message)
      message.id = nil
    end),
  },
  {
    name = "refuses a request without Mcp-Method before it reads the id",
    scenario = "server/jsonrpc/ids-in-refusals",
    transport = "http",
    revision = protocol.MODERN,
    apply = edits.server_sends(function(message, call)
      if message.error and not call.headers["mcp-method"] then
        message.id = nil
      end
    end),
  },
  {
    requirement = "http:method:unknown-404",
    name = "refuses a removed method with status 200",
    scenario = "server/lifecycle/removed-methods",
    apply = edits.server_sends(function(_, call)
      return protocol.REMOVED[call.method] and 200 or nil
    end),
  },
}
