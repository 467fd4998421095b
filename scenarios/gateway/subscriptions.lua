local gateways = require("scenarios.lib.gateways")

local UPDATED = "notifications/resources/updated"
local ADDED = "added_tool"

---@param t GatewayContext
---@param user GatewayUser
---@param asking? Call
---@param method string
---@param uri? string as the gateway has it
---@return Message? told
local function check_told(t, user, asking, method, uri)
  local told, sent = gateways.announce(t, method, uri and { uri = gateways.RESOURCE }, function()
    return user:told(method)
  end)
  local check = t:check("gateway:subscription:relayed", user.hello, asking, sent, told):that(
    told,
    method .. " at the client",
    sent and "it never came" or "the gateway does not listen for it upstream"
  )
  gateways.check_arrival(check, "client", told and told.params, { uri = uri }, "params")
  return told
end

---@param t GatewayContext
---@param user GatewayUser
---@param listen Call
---@param method string a change that has reached the client
---@param params? table
local function end_upstream(t, user, listen, method, params)
  local open = values.filter(t.upstream.subscriptions, function(subscription)
    return subscription:is_open()
  end)
  for _, subscription in ipairs(open) do
    subscription:result()
  end
  local renewed = open[1]
    and t:wait(function()
      return listen:is_over()
        or values.filter(t.upstream.subscriptions, function(subscription)
          return subscription:is_open() and subscription:wants(method, params)
        end)[1]
    end)
  if open[1] then
    t:check("gateway:stream:end-relayed", user.hello, listen, table.unpack(open))
      :that(renewed, "the client's subscription ends, or the gateway subscribes again", "neither happened")
  end
end

return scenario {
  title = "The upstream's lists and a resource change, and then it ends the subscription",
  since = "2024-11-05",
  added = 3,
  cases = gateways.ERAS,
  checks = { "gateway:listing:refreshed", "gateway:stream:end-relayed", "gateway:subscription:relayed" },
  ---@param t GatewayContext
  run = function(t, case)
    local server = gateways.server(t, case)
    local user, filter, lists = gateways.user(t), {}, {}
    for _, list in ipairs({ "tools", "prompts", "resources" }) do
      if values.get(user.offered, list, "listChanged") == true then
        filter[list .. "ListChanged"], lists[#lists + 1] = true, list
      end
    end
    local uri = values.get(user.offered, "resources", "subscribe") == true and user:resource() or nil
    filter.resourceSubscriptions = uri and { uri }
    if not next(filter) then
      t:not_applicable("the gateway declares neither listChanged nor subscribe")
    end
    local is_modern = protocol.is_modern(t.revision)
    local has_stream = is_modern or user:open_stream()
    local asking = user:subscribe(filter)
    local is_taken = not asking or asking.ok and not is_modern or asking:acknowledgment()
    t:check("gateway:subscription:relayed", user.hello, user.client.stream, asking)
      :that(has_stream, "a stream for what it declares", "it refuses the GET")
      :that(is_taken, "the subscription is taken", asking and asking:describe())
    if not (has_stream and is_taken) then
      return
    end

    -- A gateway may compare the lists, so they do change.
    server.tools[ADDED], server.prompts.added_prompt = gateways.tool(ADDED), server.prompts[gateways.PROMPT]
    server.resources["test://relay/added"] = { listed = { name = "added", uri = "test://relay/added" } }
    local delivered
    for _, list in ipairs(lists) do
      local told = check_told(t, user, asking, ("notifications/%s/list_changed"):format(list))
      delivered = told or delivered
      if told and list == "tools" then
        local entry, page = t:find_listed(user.client, "tools/list", ADDED, 0)
        t:check("gateway:listing:refreshed", told, t:control(page))
          :that(entry, "the new tool in the next listing", "it is not there")
      end
    end
    delivered = uri and check_told(t, user, asking, UPDATED, uri) or delivered
    if is_modern and delivered then
      end_upstream(t, user, assert(asking), delivered.method, { uri = gateways.RESOURCE })
    end
  end,
}
