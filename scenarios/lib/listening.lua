-- For scenarios that subscribe to a server's changes.
local json = require("native.json")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local stand_ins = require("harness.lua.scenario.stand_ins")
local values = require("harness.lua.core.values")

local listening = {}

listening.UPDATED = "notifications/resources/updated"

local UPDATE = "test_trigger_resource_update"
local SETTLING_MS, MOST_WATCHED = 200, 12

---@param what string "tools", "prompts", "resources", or the URI of a resource
---@return string fixture that changes it
function listening.fixture_for(what)
  local role = stand_ins.ROLES[what .. "-change"]
  return role and role.fixtures[1] or UPDATE
end

---@param what string as for `fixture_for`
---@return string method that announces its change
---@return string? uri
function listening.notification_of(what)
  if what:find(":") then
    return listening.UPDATED, what
  end
  return ("notifications/%s/list_changed"):format(what)
end

---@param t Context
---@param client Client
---@return string[] uris of the first resources, if they can be subscribed to
function listening.watchable(t, client)
  local uris = {}
  for _, resource in ipairs(t:has("resources.subscribe") and client:list("resources/list", "resources") or {}) do
    local uri = values.get(resource, "uri")
    uris[#uris + 1] = #uris < MOST_WATCHED and type(uri) == "string" and uri or nil
  end
  return uris
end

---@param t Context
---@return table filter for each list whose changes the server announces
function listening.of_lists(t)
  local filter = {}
  for _, list in ipairs({ "tools", "prompts", "resources" }) do
    filter[list .. "ListChanged"] = t:has(list .. ".listChanged") or nil
  end
  return filter
end

---Subscribes to all that the server offers, so that the rules see whatever it announces.
---@param t Context
---@param client Client
---@return boolean is_listening
function listening.to_everything(t, client)
  local filter, uris = listening.of_lists(t), listening.watchable(t, client)
  if not protocol.is_modern(t.revision) then
    for _, uri in ipairs(probes.has_own_state(t, client) and uris or {}) do
      client:request("resources/subscribe", { uri = uri })
    end
    return client:open_stream()
  end
  filter.resourceSubscriptions = uris[1] and uris
  -- A server that declares no changes may keep a subscription open all the same.
  return client:listen(next(filter) and filter or { toolsListChanged = true }):acknowledgment() ~= nil
end

---Opens a subscription, or ends the scenario if the server has no changes to tell and refuses.
---@param t Context
---@param client Client
---@param filter table
---@param bend? Bend
---@return Call
function listening.open(t, client, filter, bend)
  local listen = client:listen(filter, bend)
  local declares_changes = values.get(t.capabilities, "resources", "subscribe") == true
  for _, kind in ipairs({ "tools", "prompts", "resources" }) do
    declares_changes = declares_changes or values.get(t.capabilities, kind, "listChanged") == true
  end
  if listen.error ~= nil and not declares_changes then
    t:not_applicable("the server declares no change notifications, and refuses subscriptions/listen")
  end
  return listen
end

---As `open`, for scenarios that need the subscription to stand.
---@param t Context
---@param client Client
---@param filter table
---@return Call
function listening.acknowledged(t, client, filter)
  local listen = listening.open(t, client, filter)
  if not listen:acknowledgment() then
    t:skip("needs a subscription that is acknowledged; listen met with " .. listen:describe())
  end
  return listen
end

---@param listen Call
---@param member string of the filter
---@return boolean
function listening.honours(listen, member)
  return values.get(listen:acknowledgment(), "params", "notifications", member) == true
end

---@param client Client
---@param stand_in StandIn
---@return string state of what it changes
local function observe(client, stand_in)
  local list = stand_ins.ROLES[stand_in.role].list
  if not list then
    return json.encode({
      values.get(client:request("resources/read", { uri = stand_in.uri }).result, "contents"),
    })
  end
  local entries = client:list(list .. "/list", list)
  for i, entry in ipairs(entries) do
    entries[i] = json.encode(entry)
  end
  table.sort(entries)
  return table.concat(entries)
end

---A fixture announces a change whenever it is called. A stand-in has to only if it is seen to make one.
---@param t Context
---@param client Client
---@param name string the fixture's
---@param uri? string
---@return Call
---@return boolean has_changed
function listening.change(t, client, name, uri)
  local stand_in = t:stand_in(t:fixture(name))
  if not stand_in then
    local call = client:request("tools/call", { name = name, arguments = { uri = uri } })
    return call, call.ok == true and values.get(call.result, "isError") ~= true
  end
  local before, first, has_changed = observe(client, stand_in), nil, false
  for _, own in ipairs(stand_in.calls) do
    t:renew_deadline()
    local call = client:request("tools/call", { name = own.tool, arguments = own.arguments })
    call.stand_in, first = stand_in, first or call
    has_changed = has_changed or call.ok == true and observe(client, stand_in) ~= before
  end
  return assert(first), has_changed
end

---The official suite's fixtures promise a notification only to a listen.
---@param t Context
---@param name string of a fixture that makes a change
---@return boolean whether a legacy session that calls it has to be told
function listening.reaches_session(t, name)
  return t:stand_in(name) ~= nil or t:has_fixture(UPDATE) and not t:stand_in(UPDATE)
end

---As `change`, but ends the scenario unless that was made.
---@param t Context
---@param client Client
---@param name string
---@param uri? string
---@return Call
function listening.trigger(t, client, name, uri)
  local call, has_changed = listening.change(t, client, name, uri)
  if t:control(call).stand_in and not has_changed then
    t:skip(('needs the stand-in "%s" to make a change each time'):format(call.stand_in.role))
  end
  return call
end

---@param client Client
---@param method string
---@param uri? string
---@return Message[] notifications so far
function listening.heard(client, method, uri)
  return values.filter(client.notifications, function(notification)
    return notification.method == method and (not uri or notification.params.uri == uri)
  end)
end

---Runs may share a server, so each takes resources of its own from the fixtures' template.
---@param t Context
---@param word string
---@return string uri
function listening.resource(t, word)
  return values.get(t:stand_in(UPDATE), "uri") or ("test://template/%s-%s/data"):format(word, t.revision)
end

---Subscribes a legacy session to a resource of its own, which a stand-in does not have.
---@param t Context
---@param client Client
---@param word string
---@return string? uri nil unless the fixture itself can update it, and the server agrees
function listening.subscribe_to_own(t, client, word)
  local uri = listening.resource(t, word)
  local can_update = t:has("resources.subscribe") and t:has_fixture(UPDATE) and not t:stand_in(UPDATE)
  return can_update and client:request("resources/subscribe", { uri = uri }).ok and uri or nil
end

---Updates a resource, and waits for the client to be told.
---@param t Context
---@param client Client
---@param uri string
---@return Message? notification
function listening.update(t, client, uri)
  local before = #listening.heard(client, listening.UPDATED, uri)
  listening.trigger(t, client, UPDATE, uri)
  return t:wait(function()
    return listening.heard(client, listening.UPDATED, uri)[before + 1]
  end)
end

---Sends an update down a legacy session's stream, so that all which was sent before it has arrived.
---@param t Context
---@param client Client
function listening.flush(t, client)
  -- A stand-in has no second resource.
  if t:stand_in(t:fixture(UPDATE)) then
    t:pause(t:scaled(SETTLING_MS))
    t:control(probes.follow_up(client))
    return
  end
  if not t:has("resources.subscribe") then
    t:skip("needs a server that takes subscriptions")
  end
  local uri = listening.resource(t, "flush")
  t:control(client:request("resources/subscribe", { uri = uri }))
  if not listening.update(t, client, uri) then
    t:skip("needs a server that tells of updates")
  end
end

return listening
