local Sender = require("scenarios.lib.variety.sender")
local members = require("harness.lua.mcp.variations.members")
local probes = require("scenarios.lib.probes")
local varied = require("peers.client.varied")
local variety = require("scenarios.lib.variety")

---@param client Client
---@param method string
---@param params table
---@param timeout_ms number
---@return Attempt
local function notify(client, method, params, timeout_ms)
  local notice = client:notify(method, params)
  if client.url and (notice.status or 0) // 100 ~= 2 then
    return Sender.attempt_of(notice)
  end
  local attempt = Sender.attempt_of(probes.follow_up(client, { deliberate = true, timeout_ms = timeout_ms }))
  table.insert(attempt.cited, notice.request)
  return attempt
end

---@param client Client
---@param method string
---@param params table
---@return Attempt
local function request(client, method, params)
  return Sender.attempt_of(client:request(method, params))
end

---@param client Client
---@param _ string
---@param params table
---@return Attempt
local function listen(client, _, params)
  local call = client:listen(params.notifications)
  local attempt = Sender.attempt_of(call, not call:acknowledgment() and call:describe())
  call:abort()
  return attempt
end

---@param t Context
---@param client Client
---@return { [1]: string, [2]: table, [3]: function }[] messages the method, the params and how to send them
local function messages_for(t, client)
  if protocol.is_modern(t.revision) then
    return { { "subscriptions/listen", { notifications = { toolsListChanged = true } }, listen } }
  end
  probes.use_rare_ids(client)
  local finished = t:control(probes.follow_up(client))
  local all = { { "notifications/cancelled", { requestId = finished.id }, notify } }
  if probes.has_own_state(t, client) then
    all[#all + 1] = { "notifications/roots/list_changed", {}, notify }
    all[#all + 1] = t.capabilities.logging and { "logging/setLevel", { level = "error" }, request } or nil
  end
  return all
end

return scenario {
  title = "Notifications, and requests that set something up, are sent in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = variety.checks(variety.OF_MEMBERS),
  circumstances = false,
  run = function(t)
    local sender = Sender.new(
      t,
      { capabilities = { roots = not protocol.is_modern(t.revision) and { listChanged = true } or nil } }
    )

    for _, message in ipairs(messages_for(t, sender.client)) do
      local method, params, send = table.unpack(message)
      local try = sender:trying(function(client, group, timeout_ms)
        varied.apply_to(client, group, method, timeout_ms)
        return send(client, method, params, timeout_ms)
      end)
      local all = members.of(t.revision, method, "params", sender.client:stamp(method, params, {}))
      if not variety.try_if_taken(t, method, all, try) then
        return
      end
    end
  end,
}
