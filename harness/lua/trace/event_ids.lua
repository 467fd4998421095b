-- What the fields of a server's events say about their stream, and which events are sent a second time.
local IdSet = require("harness.lua.trace.id_set")
local crypto = require("native.crypto")
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local values = require("harness.lua.core.values")

local event_ids = {}

-- A session may go on for ever, so of all but its latest events only the ids are remembered.
local MOST_REMEMBERED = 4096

---@class EventLog
---@field digests table<string, string> of each event's data, by its id
---@field ids string[] a ring
---@field count integer
---@field older IdSet

---@param log EventLog
---@param id string
---@param digest string
local function remember(log, id, digest)
  local slot = log.count % MOST_REMEMBERED + 1
  local oldest = log.ids[slot]
  if oldest then
    log.digests[oldest] = nil
    log.older:add("", oldest)
  end
  log.digests[id], log.ids[slot], log.count = digest, id, log.count + 1
end

---@param value any
local function drop_null_members(value)
  for key, member in pairs(values.is_object(value) and value or values.array(value)) do
    if member == json.null and type(key) == "string" then
      value[key] = nil
    else
      drop_null_members(member)
    end
  end
end

---A server may store a message and write it anew: with its members in another order, or null for absent ones.
---@param data string
---@return string
function event_ids.digest_of(data)
  local value = json.decode(data)
  if data:find("null", 1, true) then
    drop_null_members(value)
  end
  return crypto.sha256(value and json.encode(value) or data)
end

---A server need not repeat an event's id when it replays it.
---@param log? EventLog
---@param data string of an event with no id
---@return boolean whether it is an earlier event's, and a message that is never sent twice otherwise
local function is_repeated(log, data)
  local value = log and json.decode(data)
  if not (log and (values.get(value, "id") or values.get(value, "params", "progressToken"))) then
    return false
  end
  local digest = event_ids.digest_of(data)
  for _, earlier in pairs(log.digests) do
    if earlier == digest then
      return true
    end
  end
  return false
end

---@param side Side
---@param event SseEvent
---@return true
local function note_replay(side, event)
  side.replayed = side.replayed or {}
  table.insert(side.replayed, event)
  return true
end

---@param channel Channel
---@param event SseEvent
---@return boolean is_replay whether a resumed stream is sending it again
function event_ids.note(channel, event)
  local side, conversation = channel.server, channel.conversation
  side.first_event = side.first_event or (event.id or event.data) and event or nil
  side.last_event_id = event.id or side.last_event_id
  side.retry_ms = tonumber(event.retry or "") or side.retry_ms
  local data, resumed_after = event.data or "", channel.client.headers["last-event-id"]
  if not event.id or event.id == "" then
    return resumed_after ~= nil and is_repeated(conversation.events, data) and note_replay(side, event)
  end
  local log = conversation.events or { digests = {}, ids = {}, count = 0, older = IdSet.new() }
  conversation.events = log
  local earlier, digest = log.digests[event.id], event_ids.digest_of(data)
  if not earlier and not log.older:has("", event.id) then
    remember(log, event.id, digest)
  elseif not earlier and resumed_after and data ~= "" and not log.digests[resumed_after] then
    local words = "a resumed stream has the id of an event from before the latest %d, which is too long ago "
      .. "to tell a replay from a reused id"
    errors.raise({ message = words:format(MOST_REMEMBERED) })
  elseif resumed_after and (earlier == digest or data == "") then
    return note_replay(side, event)
  else
    side.reused_event_id = event.id
  end
  return false
end

return event_ids
