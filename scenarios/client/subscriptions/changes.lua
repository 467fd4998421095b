local driven = require("scenarios.lib.driven")

local ONCE, AGAIN = "subscriptions:changes:reach-application", "subscriptions:changes:keep-arriving"
local URI = "test://watched-resource"
local FILTER = {
  toolsListChanged = true,
  promptsListChanged = true,
  resourcesListChanged = true,
  resourceSubscriptions = { URI },
}

---Opens a newer subscription that no change concerns. An SDK may have only one at a time, and then gets the
---first again.
---@param t Context
---@param server Server
---@param connection Command
local function open_second(t, server, connection)
  local listens = server:received("subscriptions/listen")
  connection:listen({ resourceSubscriptions = { URI .. "-2" } })
  connection:try("resources/templates/list")
  if not listens[#listens]:is_open() then
    t:control(connection:listen(FILTER))
  end
end

---@param t Context
---@param id string
---@param server Server
---@param connection Command
---@return boolean whether each kind of change has reached the application
local function announce(t, id, server, connection)
  for _, method in ipairs(values.keys(protocol.FILTER_MEMBER)) do
    local params = { uri = method == "notifications/resources/updated" and URI or nil }
    local function count()
      return #values.filter(connection.events, function(event)
        return event.message.method == method and values.get(event.message, "params", "uri") == params.uri
      end)
    end
    local before = count()
    server:publish(method, params)
    local told = t:wait(function()
      return count() > before
    end)
    if t:check(id):that(told, "the application gets " .. method, "it does not").broken then
      return false
    end
  end
  return true
end

return scenario {
  title = "Each list changes, and so does a resource that was subscribed to",
  since = "2024-11-05",
  checks = { ONCE, AGAIN },
  run = function(t)
    local server = t:server()
    driven(t, "say what the application was told")
    local connection = t:control(t.subject:connect(server))
    if protocol.is_modern(t.revision) then
      t:control(connection:listen(FILTER))
    else
      t:control(connection:request("resources/subscribe", { uri = URI }))
      if not server:outlet() then
        t:skip("needs a client that opens the GET stream")
      end
    end

    if announce(t, ONCE, server, connection) and t:catalogue_has(3) then
      if protocol.is_modern(t.revision) then
        open_second(t, server, connection)
      end
      announce(t, AGAIN, server, connection)
    end
  end,
}
