-- subscriptions/listen.
local is_within = require("harness.lua.mcp.is_within")

local PAGE = "basic/patterns/subscriptions"

---No filter can ask for the first two.
local FILTERED =
  { "notifications/message", "notifications/progress", table.unpack(values.keys(protocol.FILTER_MEMBER)) }

requirement "subscriptions:listen:client:graceful-close" {
  added = 1,
  level = "POLICY",
  profile = "subscriptions",
  by_default = 3,
  role = "client",
  since = "2026-07-28",
  needs = { "listen" },
  page = PAGE .. "#graceful-closure",
  summary = "The application learns that a subscription was completed, and other requests go on working.",
}

requirement "subscriptions:listen:client:lost" {
  added = 1,
  level = "POLICY",
  profile = "subscriptions",
  by_default = 3,
  role = "client",
  since = "2026-07-28",
  needs = { "listen" },
  page = PAGE .. "#graceful-closure",
  summary = "The application learns that a subscription was lost, and other requests go on working.",
  reading = "A client that subscribes again by itself need tell nobody.",
}

requirement "subscriptions:listen:client:reports-refusal" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  since = "2026-07-28",
  needs = { "listen" },
  page = PAGE .. "#acknowledgment",
  summary = "The application learns that a listen was refused or completed unacknowledged, and it is not sent again.",
}

requirement "subscriptions:listen:client:narrower-acknowledgment" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  needs = { "listen" },
  statements = { PAGE .. "#acknowledgment/3" },
  summary = "The application learns that less was acknowledged than it asked for, and other requests go on working.",
  reading = "It may learn that from the acknowledged filter, or from an error.",
}

requirement "subscriptions:listen:client:correlates" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "stdio",
  needs = { "listen" },
  statements = { PAGE .. "#receiving-notifications/1", "basic/transports/stdio#receiving-messages/1" },
  summary = "A notification counts for the subscription that its tag names, whatever the order.",
  partial = "Changes, which an SDK may hand to one handler. Acknowledgments are tried.",
}

requirement "subscriptions:listen:client:listens-after-reconnect" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "stdio",
  needs = { "watch", "reconnect" },
  statements = { PAGE .. "#graceful-closure/2" },
  summary = "A client that keeps its lists fresh listens again when it has connected to a new process.",
}

---@param notification Message
---@return boolean whether a listen request on its stream is waiting, and none can have been missed
local function is_amid_listens(notification)
  local conversation = notification.channel.conversation
  return notification.channel.transport == "stdio"
    and next(conversation.requests.listens) ~= nil
    and not conversation.lacks_client_message
end

requirement "subscriptions:listen:server:acknowledges-first" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "#acknowledgment/1", PAGE .. "#acknowledgment/2" },
  summary = "A subscription opens with an acknowledgment that is tagged with the listen request's id.",
  reading = "A server that declares no change notifications may refuse to listen.",
  on_notification = function(check, notification)
    local listen = notification.subscription
    if listen and not check.state[listen] then
      check.state[listen] = true
      check
        :equal(notification.method, protocol.ACKNOWLEDGED, "the first notification")
        :equal(notification.meta[META.subscription_id], listen.id, "subscriptionId")
    elseif not listen and notification.method == protocol.ACKNOWLEDGED and is_amid_listens(notification) then
      check:value(
        false,
        "the id of a listen request",
        "subscriptionId",
        notification.meta[META.subscription_id]
      )
    end
  end,
  on_peer_message = function(check, message)
    local requests = message.channel.conversation.requests
    local listen = message.method == "notifications/cancelled"
      and requests:with_id("client", message.params.requestId)
    if listen then
      check.state[listen] = true
    end
  end,
  on_result = function(check, response)
    local listen = response.request
    if
      check.is_of_subject
      and listen
      and listen.method == "subscriptions/listen"
      and not check.state[listen]
    then
      check:that(false, "an acknowledgment first", "the result, and nothing before it")
    end
  end,
}

requirement "subscriptions:listen:server:acknowledges-subset" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  page = PAGE .. "#acknowledgment",
  methods = { protocol.ACKNOWLEDGED },
  summary = "An acknowledgment has nothing that the listen request did not ask for.",
  on_notification = function(check, notification)
    if not notification.subscription then
      return
    end
    local asked, granted = notification.subscription.params.notifications, notification.params.notifications
    local is_subset = true
    for _, member in pairs(protocol.FILTER_MEMBER) do
      is_subset = is_subset and (values.get(granted, member) ~= true or values.get(asked, member) == true)
    end
    for _, uri in ipairs(values.array(values.get(granted, "resourceSubscriptions"))) do
      is_subset = is_subset and values.has(values.get(asked, "resourceSubscriptions"), uri)
    end
    check:value(is_subset, "a part of " .. values.show(asked), "notifications", granted)
  end,
}

requirement "subscriptions:listen:server:acknowledges-truly" {
  added = 3,
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  page = PAGE .. "#acknowledgment",
  methods = { protocol.ACKNOWLEDGED, table.unpack(values.keys(protocol.FILTER_MEMBER)) },
  summary = "An acknowledgment has each kind of change that the subscription then carries, and none that "
    .. "the server cannot support.",
  reading = "The text says this without a keyword, so it only warns. A server cannot support a kind that "
    .. "mcpspar made up, nor changes to tools, prompts or resources if it has no such capability at all.",
  subject_only = true,
  on_notification = function(check, notification)
    local listen, member = notification.subscription, protocol.FILTER_MEMBER[notification.method]
    if listen and not member then
      local granted, declared =
        values.object(notification.params.notifications), notification:capabilities("server")
      check.state[listen] = granted
      for name, value in pairs(granted) do
        local capability = name == "resourceSubscriptions" and "resources" or name:match("^(%l+)ListChanged$")
        local is_unsupported = name:find("^mcpspar") or capability and declared and not declared[capability]
        if value and not values.same(value, json.array()) then
          check:value(not is_unsupported, "only what the server supports", "an acknowledgment of", name)
        end
      end
    elseif listen and check.state[listen] and values.get(listen.params.notifications, member) then
      local granted = check.state[listen]
      check:value(granted[member], member .. " in the acknowledgment", "notifications", granted)
    end
  end,
}

requirement "subscriptions:listen:server:tags-notifications" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#_meta/16" },
  summary = "Each change notification is tagged with the id of the listen request that it is for.",
  trigger = "a change during a subscription, as the fixture test_trigger_tool_change makes",
  on_notification = function(check, notification)
    local listen, tag = notification.subscription, notification.meta[META.subscription_id]
    if notification.method == protocol.ACKNOWLEDGED or notification.method == "notifications/cancelled" then
      return
    elseif listen then
      check:equal(tag, listen.id, "subscriptionId")
      if listen.response and notification.channel.transport == "stdio" then
        check
          :cite(listen.response)
          :value(false, "the id of a subscription that is open", "subscriptionId", tag)
      end
    elseif notification.channel.transport == "stdio" and protocol.FILTER_MEMBER[notification.method] then
      -- Until it has served a modern request, a dual-era server may still be speaking to a legacy client.
      local conversation = notification.channel.conversation
      local is_unasked = tag == nil and conversation.is_served_modern and not conversation.session_revision
      if next(conversation.requests.listens) or is_unasked then
        check:value(false, "the id of a listen request", "subscriptionId", tag)
      end
    end
  end,
}

requirement "subscriptions:listen:server:honours-filter" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "#opening-a-stream/1" },
  summary = "A subscription carries only the kinds of change, and the resources, that were asked for.",
  reading = "An update may be for a part of a resource: a URI that goes on from the subscribed one after a delimiter.",
  trigger = "a change during a subscription, as the fixture test_trigger_prompt_change makes",
  methods = FILTERED,
  on_notification = function(check, notification)
    local listen, method = notification.subscription, notification.method
    if not listen then
      return
    end
    local filter, uri = listen.params.notifications, notification.params.uri
    local asked, expected =
      values.get(filter, protocol.FILTER_MEMBER[method]), "only what is in " .. values.show(filter)
    if method == "notifications/resources/updated" then
      check:value(is_within(uri, values.array(asked)), expected, "an update of", uri)
    else
      check:value(asked == true, expected, "method", method)
    end
  end,
}

requirement "subscriptions:listen:server:signals-end" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = {
    PAGE .. "#graceful-closure/1",
    PAGE .. "#cancellation/1",
    "basic/patterns/cancellation#top/2",
  },
  provoked = true,
  summary = "A server that ends a subscription says so, with the listen's result or with notifications/cancelled.",
  reading = "One page demands the notification and another advises the result. Either will do, and "
    .. "a bare close only warns.",
  methods = { "subscriptions/listen", "notifications/cancelled" },
  subject_only = true,
  on_notification = function(check, notice)
    check.state[notice.subscription or notice] = true
  end,
  on_unanswered = function(check, listen, why)
    local side = listen.channel.server
    if why == "ended" and side.status == 200 and side.ended == "clean" then
      check:that(
        check.state[listen],
        "the listen's result, or notifications/cancelled for it",
        "the stream ended"
      )
    end
  end,
}

requirement "subscriptions:listen:server:tags-result" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  page = PAGE .. "#graceful-closure",
  methods = { "subscriptions/listen" },
  summary = "The result that completes a subscription is tagged with the listen request's id.",
  trigger = "a server that ends a subscription, as the fixture test_trigger_subscription_end does",
  on_result = function(check, response)
    check:equal(response.meta[META.subscription_id], response.request.id, "subscriptionId")
  end,
}

requirement "subscriptions:listen:server:survives-abort" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  page = "basic/patterns/cancellation#transport-specific-cancellation",
  summary = "When a client aborts a subscription, that one ends and the server serves the rest as before.",
}

requirement "subscriptions:listen:server:silent-after-abort" {
  added = 1,
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  transport = "stdio",
  page = "basic/transports/stdio#cancellation",
  provoked = true,
  summary = "A subscription that was cancelled gets no later change, and no response.",
  reading = "One page bans further messages and another lets a server ignore a cancellation, so this only warns.",
  methods = FILTERED,
  subject_only = true,
  -- What was on its way may cross with the cancellation, but not with two round trips after it.
  on_peer_message = function(check, message)
    local requests = message.channel.conversation.requests
    local listen = message.method == "notifications/cancelled"
      and requests:with_id("client", message.params.requestId)
    if listen and listen.method == "subscriptions/listen" then
      check.state[listen] = { trips = 0, notice = message }
    end
    for _, since in pairs(message.kind == "request" and check.state or {}) do
      since.trips, since.latest = since.trips + (values.get(since.latest, "response") and 1 or 0), message
    end
  end,
  on_notification = function(check, notification)
    local since = check.state[notification.subscription]
    if
      since
      and since.trips > 0
      and since.latest.response
      and not notification.channel.conversation.is_unordered
    then
      check:cite(since.notice):that(false, "nothing more for it", notification:summary())
    end
  end,
}
