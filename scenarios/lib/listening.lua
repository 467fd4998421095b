-- For scenarios that subscribe to a server's changes.
local values = require("harness.lua.core.values")

local listening = {}

listening.UPDATED = "notifications/resources/updated"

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

---@param t Context
---@param client Client
---@param name string
---@param uri? string
---@return Call
function listening.trigger(t, client, name, uri)
  return t:control(client:request("tools/call", { name = t:fixture(name), arguments = { uri = uri } }))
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
  return ("test://template/%s-%s/data"):format(word, t.revision)
end

---Updates a resource, and waits for the client to be told.
---@param t Context
---@param client Client
---@param uri string
---@return Message? notification
function listening.update(t, client, uri)
  local before = #listening.heard(client, listening.UPDATED, uri)
  listening.trigger(t, client, "test_trigger_resource_update", uri)
  return t:wait(function()
    return listening.heard(client, listening.UPDATED, uri)[before + 1]
  end)
end

---Sends an update down a legacy session's stream, so that all which was sent before it has arrived.
---@param t Context
---@param client Client
function listening.flush(t, client)
  t:fixture("test_trigger_resource_update")
  local _ = t:has("resources.subscribe") or t:skip("needs a server that takes subscriptions")
  local uri = listening.resource(t, "flush")
  t:control(client:request("resources/subscribe", { uri = uri }))
  local _ = listening.update(t, client, uri) or t:skip("needs a server that tells of updates")
end

return listening
