-- What the fields of a server's events say about their stream, and which events are sent a second time.
local event_ids = {}

-- A session may go on for ever, so only its latest events are remembered.
local MOST_REMEMBERED = 4096
local LONGEST_COMPARED = 256

---@class EventLog
---@field beginnings table<string, string> of each event's data, by its id
---@field ids string[] a ring
---@field count integer

---@param log EventLog
---@param id string
---@param beginning string
local function remember(log, id, beginning)
  local slot = log.count % MOST_REMEMBERED + 1
  log.beginnings[log.ids[slot] or id] = nil
  log.beginnings[id], log.ids[slot], log.count = beginning, id, log.count + 1
end

---@param channel Channel
---@param event SseEvent
---@return boolean is_replay whether a resumed stream is sending it again
function event_ids.note(channel, event)
  local side, conversation = channel.server, channel.conversation
  side.first_event = side.first_event or (event.id or event.data) and event or nil
  side.last_event_id = event.id or side.last_event_id
  side.retry_ms = tonumber(event.retry or "") or side.retry_ms
  if not event.id or event.id == "" then
    return false
  end
  conversation.events = conversation.events or { beginnings = {}, ids = {}, count = 0 }
  local beginning = (event.data or ""):sub(1, LONGEST_COMPARED)
  local earlier = conversation.events.beginnings[event.id]
  if not earlier then
    remember(conversation.events, event.id, beginning)
  elseif channel.client.headers["last-event-id"] and (earlier == beginning or beginning == "") then
    side.replayed = side.replayed or {}
    table.insert(side.replayed, event)
    return true
  else
    side.reused_event_id = event.id
  end
  return false
end

return event_ids
