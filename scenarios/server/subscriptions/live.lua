local further = require("scenarios.lib.further")
local listening = require("scenarios.lib.listening")
local probes = require("scenarios.lib.probes")

local WATCH_MS, SAMPLE_MS = 1200, 5
local COPIES = 3

---Waits, for a short while at most, until that many more changes have been announced.
---@param t Context
---@param notifications Message[]
---@param count integer
---@return boolean has_come
local function await_changes(t, notifications, count)
  local function changes()
    return #values.filter(notifications, function(notification)
      return protocol.FILTER_MEMBER[notification.method]
    end)
  end
  local wanted = changes() + count
  t:renew_deadline()
  return t:wait(function()
    return changes() >= wanted
  end, count * t:scaled(WATCH_MS)) ~= nil
end

---@param t Context
---@param client Client
---@param uris string[]
local function watch_modern(t, client, uris)
  local lists = listening.of_lists(t)
  local all = listening.acknowledged(t, client, uris[1] and { resourceSubscriptions = uris } or lists)
  -- What is sent to a subscription that asked for none of it is for the rules to see.
  local others = {
    client:listen(uris[1] and next(lists) and lists or { toolsListChanged = true }),
    uris[1] and client:listen({ resourceSubscriptions = uris }),
    uris[2] and client:listen({ resourceSubscriptions = { uris[#uris] } }),
  }
  if not await_changes(t, client.notifications, 1) then
    return false
  end
  await_changes(t, all.notifications, 1)
  all:abort()
  probes.follow_up(client)
  probes.follow_up(client)
  if others[2] then
    await_changes(t, others[2].notifications, 2)
  end
  return true
end

---@param t Context
---@param client Client
---@param is_apart? boolean only on two streams
---@return integer count of the times, of a few, that the next notification came twice at one go
local function count_pairs(t, client, is_apart)
  local count = 0
  for _ = 1, COPIES do
    local from = #client.notifications + 1
    if not await_changes(t, client.notifications, 1) then
      break
    end
    t:pause(t:scaled(SAMPLE_MS))
    client:request("ping")
    local first = client.notifications[from]
    local same = values.filter({ table.unpack(client.notifications, from + 1) }, function(other)
      return other.raw == first.raw and not (is_apart and other.channel == first.channel)
    end)
    count = count + (same[1] and 1 or 0)
  end
  return count
end

---Two updates may be alike, so a copy on a second stream counts only if none came twice on one.
---@param t Context
---@param client Client
local function watch_legacy(t, client)
  if not (listening.to_everything(t, client) and await_changes(t, client.notifications, 1)) then
    return false
  elseif client.url and not client.sse and count_pairs(t, client) == 0 and client:get():is_streaming() then
    t:check("stream:messages:sent-once")
      :that(count_pairs(t, client, true) < COPIES, "each change on one of two GET streams", "on both")
  end
  return true
end

return scenario {
  title = "A client listens for a moment to the changes that an ordinary server makes by itself",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  checks = {
    "stream:messages:sent-once",
    "subscriptions:listen:server:honours-filter",
    "subscriptions:listen:server:silent-after-abort",
  },
  run = function(t)
    if t:is_fixture_server() or not (t:has("resources.subscribe") or next(listening.of_lists(t))) then
      t:not_applicable("the server announces no changes, or has fixtures that make them")
    elseif not further.is_in_full(t) then
      t:not_applicable("it is played at the newest revision of each era")
    end
    local client = t:client()
    t:control(probes.follow_up(client))
    local is_live
    if protocol.is_modern(t.revision) then
      is_live = watch_modern(t, client, listening.watchable(t, client))
    else
      is_live = watch_legacy(t, client)
    end
    if not is_live then
      t:skip("needs a server that announces a change by itself within a second")
    end
  end,
}
