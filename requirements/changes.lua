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

requirement "subscriptions:changes:declared-only" {
  added = 3,
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { "server/prompts#implementation-considerations/3" },
  summary = "A server tells only of the kinds of change that its capabilities declare.",
  reading = "The text says so of prompts, and the capabilities of tools and resources mean the same.",
  trigger = "a change during a subscription, as the fixture test_trigger_prompt_change makes",
  methods = values.keys(protocol.FILTER_MEMBER),
  subject_only = true,
  on_notification = function(check, notification)
    local declared = notification.subscription and notification:capabilities("server")
    local list, change = notification.method:match("^notifications/(%l+)/(.*)")
    local member = change == "updated" and "subscribe" or "listChanged"
    if declared then
      check:value(
        values.get(declared, list, member) == true,
        list .. "." .. member .. " declared",
        "the capabilities",
        declared
      )
    end
  end,
}

requirement "subscriptions:changes:reach-application" {
  level = "POLICY",
  profile = "subscriptions",
  role = "client",
  page = SUBSCRIPTIONS,
  summary = "The application is told of each change to a list, and of each update of a resource that it subscribed to.",
}

requirement "subscriptions:changes:keep-arriving" {
  added = 3,
  level = "POLICY",
  profile = "subscriptions",
  by_default = 3,
  role = "client",
  page = SUBSCRIPTIONS,
  summary = "An application that was told of a change is told of the next, also beside a newer subscription.",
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
  provoked = true,
  summary = "A server that declared resources.subscribe serves resources/subscribe and resources/unsubscribe.",
  reading = "It may refuse a particular resource, other than the fixture test://watched-resource.",
  methods = { "resources/subscribe", "resources/unsubscribe" },
  on_response = refusals.has_method("resources", "subscribe"),
}

---An update may cross with the request to unsubscribe, so it is late only once a further request was served.
---@param latest Message the request that last subscribed to a resource, or unsubscribed
---@param update Message
---@return boolean
local function is_dropped(latest, update)
  local answer = latest.method == "resources/unsubscribe" and latest.response
  if not (answer and answer.result) or update.channel.conversation.is_unordered then
    return false
  end
  local further = update.cause or update.channel.latest
  local is_after = further and further.seq > answer.seq and (update.cause or further.response)
  return is_after and true or false
end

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
    local uri, conversation = message.params.uri, message.channel.conversation
    if
      type(uri) == "string"
      and (message.method == "resources/subscribe" or message.method == "resources/unsubscribe")
    then
      check.state[conversation] = check.state[conversation] or {}
      local latest = check.state[conversation]
      latest[uri] = (latest[uri] or message.method == "resources/subscribe") and message or nil
    end
  end,
  on_notification = function(check, notification)
    local conversation, uri = notification.channel.conversation, notification.params.uri
    local subscribed = {}
    for wanted, latest in pairs(check.state[conversation] or {}) do
      subscribed[#subscribed + 1] = not is_dropped(latest, notification) and wanted or nil
    end
    local is_subscribed = is_within(uri, subscribed)
    if is_subscribed or conversation:is_whole() then
      check:value(is_subscribed, "a resource that is subscribed to", "an update of", uri)
    end
  end,
}
