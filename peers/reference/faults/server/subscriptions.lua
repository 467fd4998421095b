-- Servers that mishandle subscriptions.
local ServerCall = require("peers.server.call")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local PREFIX, TAG = "subscriptions:listen:server:", protocol.META.subscription_id
local ACKNOWLEDGE, NOTIFY = "server/subscriptions/acknowledge/number-ids", "server/subscriptions/notify"
local ABORT, ENDS = "server/subscriptions/abort", "server/subscriptions/server-ends"
local FORMS = "server/variety/subscriptions"

local function on_listen(replacement)
  return edits.wrapping(features.modern, "subscriptions/listen", replacement)
end

local function after_abort(act)
  return on_listen(function(original, call)
    original(call)
    coroutines.wait(function()
      return not call:is_open()
    end)
    act(call)
  end)
end

local function acknowledging(more)
  return on_listen(function(original, call)
    call.params.notifications = values.merge(call.params.notifications, more)
    original(call)
  end)
end

local function on_ending(act)
  return on_listen(function(original, call)
    call.result = act
    original(call)
  end)
end

return {
  {
    requirement = PREFIX .. "acknowledges-first",
    name = "notifies before acknowledging",
    scenario = ACKNOWLEDGE,
    apply = on_listen(function(original, call)
      call:notify("notifications/tools/list_changed")
      original(call)
    end),
  },
  {
    requirement = PREFIX .. "acknowledges-first",
    name = "tells of a resource before it acknowledges a subscription to it",
    scenario = "server/subscriptions/resource-update",
    transport = "stdio",
    apply = on_listen(function(original, call)
      call:notify(
        "notifications/resources/updated",
        { uri = call.params.notifications.resourceSubscriptions[1] }
      )
      original(call)
    end),
  },
  {
    requirement = PREFIX .. "acknowledges-first",
    name = "completes without acknowledging",
    scenario = ACKNOWLEDGE,
    apply = on_listen(function(_, call)
      call:result()
    end),
  },
  {
    requirement = PREFIX .. "acknowledges-first",
    name = "tags with the id as a string",
    scenario = ACKNOWLEDGE,
    stalls = true,
    apply = edits.wrapping(ServerCall, "tag", function(original, call)
      return next(original(call)) and { [TAG] = tostring(call.id) } or {}
    end),
  },
  {
    requirement = PREFIX .. "tags-notifications",
    name = "tags only the acknowledgment",
    scenario = NOTIFY,
    stalls = true,
    apply = edits.server_sends(function(message)
      if message.method == "notifications/prompts/list_changed" then
        message.params._meta = nil
      end
    end),
  },
  {
    requirement = PREFIX .. "honours-filter",
    name = "sends every change to everyone",
    scenario = NOTIFY,
    apply = edits.wrapping(ServerCall, "wants", function()
      return true
    end),
  },
  {
    requirement = PREFIX .. "honours-filter",
    name = "takes a false member of the filter for a true one",
    scenario = FORMS,
    apply = edits.wrapping(ServerCall, "wants", function(original, call, method, params)
      return original(call, method, params)
        or call.params.notifications[protocol.FILTER_MEMBER[method]] == false
    end),
  },
  {
    requirement = PREFIX .. "tags-notifications",
    name = "tags no change where the id is zero",
    scenario = FORMS,
    transport = "http",
    apply = edits.server_sends(function(message, call)
      if protocol.FILTER_MEMBER[message.method] and call.id == 0 then
        message.params._meta = nil
      end
    end),
  },
  {
    requirement = "subscriptions:resources:updates-delivered",
    name = "watches only the first resource of a filter",
    scenario = FORMS,
    transport = "stdio",
    stalls = true,
    apply = on_listen(function(original, call)
      original(call)
      call.honoured.resourceSubscriptions = { values.get(call.honoured, "resourceSubscriptions", 1) }
    end),
  },
  {
    requirement = PREFIX .. "survives-abort",
    name = "crashes when a listen is aborted",
    scenario = ABORT,
    apply = after_abort(function()
      os.exit(70)
    end),
  },
  {
    requirement = PREFIX .. "survives-abort",
    name = "drops every listen when one is aborted",
    scenario = ABORT,
    stalls = true,
    apply = after_abort(function(call)
      call.server.subscriptions = {}
    end),
  },
  {
    requirement = PREFIX .. "silent-after-abort",
    name = "ignores a cancelled listen",
    scenario = ABORT,
    transport = "stdio",
    apply = edits.wrapping(ServerCall, "is_open", function()
      return true
    end),
  },
  {
    requirement = PREFIX .. "honours-filter",
    name = "sends the updates of every resource",
    scenario = "server/subscriptions/resource-update",
    apply = edits.wrapping(ServerCall, "wants", function(_, call, method)
      return call.honoured[protocol.FILTER_MEMBER[method]] ~= nil
    end),
  },
  {
    requirement = PREFIX .. "honours-filter",
    name = "logs on a subscription",
    scenario = ACKNOWLEDGE,
    transport = "stdio",
    apply = on_listen(function(original, call)
      original(call)
      call:notify("notifications/message", { level = "info", data = "listening" })
    end),
  },
  {
    name = "also tells of the parts of a resource",
    scenario = "server/subscriptions/resource-update",
    transport = "stdio",
    apply = edits.wrapping(ServerCall, "notify", function(original, call, method, params)
      if params and params.uri then
        original(call, method, { uri = params.uri .. "/part" })
      end
      original(call, method, params)
    end),
  },
  {
    requirement = PREFIX .. "acknowledges-subset",
    name = "acknowledges all that it has",
    scenario = ACKNOWLEDGE,
    transport = "http",
    apply = acknowledging({ resourcesListChanged = true }),
  },
  {
    requirement = PREFIX .. "acknowledges-subset",
    name = "acknowledges a resource of its own choosing",
    scenario = ACKNOWLEDGE,
    transport = "stdio",
    apply = acknowledging({ resourceSubscriptions = { "test://static-text" } }),
  },
  {
    requirement = PREFIX .. "signals-end",
    name = "ends a subscription with neither signal",
    scenario = ENDS,
    field_bug = "F06",
    apply = on_ending(function(call)
      return call.http and call.http:finish() or call.stdio and os.exit(0)
    end),
  },
  {
    name = "ends a subscription with notifications/cancelled alone",
    scenario = ENDS,
    apply = on_ending(function(call)
      call:send(
        { jsonrpc = "2.0", method = "notifications/cancelled", params = { requestId = call.id } },
        true
      )
    end),
  },
  {
    name = "ends a subscription with both signals",
    scenario = ENDS,
    apply = on_ending(function(call)
      call:notify("notifications/cancelled", { requestId = call.id })
      call:send(call:response({}), true)
    end),
  },
  {
    requirement = PREFIX .. "tags-result",
    name = "leaves the tag off the result",
    scenario = ENDS,
    apply = edits.server_results("subscriptions/listen", function(result)
      result._meta[TAG] = nil
    end),
  },
}
