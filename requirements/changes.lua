-- Telling of changes to lists and resources: on subscriptions, or in a legacy session unasked.
local is_within = require("harness.lua.mcp.is_within")
local refusals = require("requirements.lib.refusals")

local SUBSCRIPTIONS = "server/resources#subscriptions"

for _, list in ipairs({ "tools", "prompts", "resources" }) do
  requirement(("subscriptions:changes:%s-announced"):format(list))({
    level = "SHOULD",
    role = "server",
    needs = { list .. ".listChanged" },
    statements = { ("*/server/%s#list-changed-notification/1"):format(list) },
    summary = ("A server that declared listChanged for its %s tells those who listen when the list changes."):format(
      list
    ),
  })
end

requirement "subscriptions:changes:reach-application" {
  level = "POLICY",
  profile = "subscriptions",
  role = "client",
  page = SUBSCRIPTIONS,
  summary = "The application is told of each change to a list, and of each update of a resource that it subscribed to.",
}

requirement "subscriptions:resources:updates-delivered" {
  level = "SHOULD",
  role = "server",
  needs = { "resources.subscribe" },
  page = SUBSCRIPTIONS,
  summary = "A client that subscribed to a resource is told when it changes.",
}

requirement "subscriptions:resources:subscribe-served" {
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  needs = { "resources.subscribe" },
  page = SUBSCRIPTIONS,
  summary = "A server that declared resources.subscribe serves resources/subscribe and resources/unsubscribe.",
  reading = "It may refuse a particular resource, other than the fixture test://watched-resource.",
  methods = { "resources/subscribe", "resources/unsubscribe" },
  on_response = refusals.has_method("resources", "subscribe"),
}

requirement "subscriptions:resources:subscribed-only" {
  level = "SHOULD",
  role = "server",
  through = "2025-11-25",
  needs = { "resources.subscribe" },
  page = SUBSCRIPTIONS,
  methods = { "notifications/resources/updated" },
  summary = "Updates come only for resources that the client subscribed to, and stop when it unsubscribes.",
  reading = "An update may be for a part of a resource, and one may cross with the request to unsubscribe.",
  trigger = "an update of a resource, as the fixture test_trigger_resource_update makes",
  on_peer_message = function(check, message)
    if message.method == "resources/subscribe" then
      local conversation = message.channel.conversation
      check.state[conversation] = check.state[conversation] or {}
      table.insert(check.state[conversation], message.params.uri or json.null)
    end
  end,
  on_notification = function(check, notification)
    local conversation, uri = notification.channel.conversation, notification.params.uri
    local is_subscribed = is_within(uri, check.state[conversation] or {})
    if is_subscribed or not conversation.is_partial then
      check:value(is_subscribed, "a resource that was subscribed to", "an update of", uri)
    end
  end,
}
