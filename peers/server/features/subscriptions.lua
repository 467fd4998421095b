-- Telling clients of changes.
local builders = require("peers.server.builders")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local WATCHED = "test://watched-resource"

---@param notification string
---@return Fixture
local function announcing(notification)
  return builders.tool(function(call)
    call.server:publish(notification)
    call:result(builders.tool_result("announced"))
  end)
end

---@param call ServerCall
---@return string
local function uri_of(call)
  local uri = values.get(call.params, "arguments", "uri")
  return type(uri) == "string" and uri or WATCHED
end

---@param call ServerCall
local function announce_update(call)
  call.server:publish("notifications/resources/updated", { uri = uri_of(call) })
  call:result(builders.tool_result("announced"))
end

---Other clients may share the server, so only the subscriptions that watch the given URI end.
---@param call ServerCall
local function end_subscriptions(call)
  for _, listen in ipairs(call.server.subscriptions) do
    if listen:is_open() and values.has(listen.honoured.resourceSubscriptions, uri_of(call)) then
      listen:result()
    end
  end
  call:result(builders.tool_result("ended"))
end

---@param call ServerCall
local function listen(call)
  local capabilities, filter =
    call.server:offers(call.message.revision), values.object(call.params.notifications)
  local uris = values.array(filter.resourceSubscriptions)
  call.honoured = call.honoured or {}
  call.honoured.resourceSubscriptions = values.get(capabilities, "resources", "subscribe")
      and uris[1]
      and uris
    or nil
  for _, kind in ipairs({ "tools", "prompts", "resources" }) do
    local member = kind .. "ListChanged"
    call.honoured[member] = values.get(capabilities, kind, "listChanged") and filter[member] == true or nil
  end
  call.server.subscriptions = values.filter(call.server.subscriptions, call.is_open)
  table.insert(call.server.subscriptions, call)
  call:notify(protocol.ACKNOWLEDGED, { notifications = call.honoured })
end

---@param is_wanted true?
---@return Reply
local function subscribing(is_wanted)
  return function(call)
    local session, uri = call:session(), call.params.uri
    if type(uri) ~= "string" then
      return call:error(protocol.INVALID_PARAMS)
    elseif session then
      session.subscribed[uri] = is_wanted
    end
    call:result()
  end
end

local TAKES_URI = { inputSchema = { type = "object", properties = { uri = { type = "string" } } } }

---@type Feature
return {
  capabilities = function()
    local changing = { listChanged = true }
    return { tools = changing, prompts = changing, resources = { listChanged = true, subscribe = true } }
  end,
  modern = { ["subscriptions/listen"] = listen },
  legacy = { ["resources/subscribe"] = subscribing(true), ["resources/unsubscribe"] = subscribing(nil) },
  tools = {
    test_trigger_tool_change = announcing("notifications/tools/list_changed"),
    test_trigger_prompt_change = announcing("notifications/prompts/list_changed"),
    test_trigger_resource_change = announcing("notifications/resources/list_changed"),
    test_trigger_resource_update = builders.tool(announce_update, TAKES_URI),
    test_trigger_subscription_end = builders.tool(end_subscriptions, TAKES_URI),
  },
  resources = {
    [WATCHED] = {
      listed = { name = "watched-resource", uri = WATCHED },
      serve = builders.always({ contents = { { uri = WATCHED, mimeType = "text/plain", text = "watched" } } }),
    },
  },
}
