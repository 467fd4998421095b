-- Reads the JSON arrays that tools export: plain messages, and the Inspector's history and network lists.
local json = require("native.json")
local log = require("harness.lua.trace.recording.log")
local sender = require("harness.lua.trace.recording.sender")
local values = require("harness.lua.core.values")

local exports = {}

local get = values.get

---@param headers any by name
---@return table[]
local function har_headers(headers)
  local fields = json.array()
  for i, name in ipairs(values.keys(values.object(headers))) do
    fields[i] = { name = name, value = headers[name] }
  end
  return fields
end

---@param items any[]
---@return table[]? entries those of a HAR file, if this is the Inspector's network list
function exports.as_har(items)
  if not (get(items, 1, "url") and get(items, 1, "requestHeaders")) then
    return nil
  end
  local entries = {}
  for i, item in ipairs(values.filter(items, values.is_object)) do
    entries[i] = {
      startedDateTime = item.timestamp,
      request = {
        method = item.method,
        url = item.url,
        headers = har_headers(item.requestHeaders),
        postData = { text = item.requestBody },
      },
      response = {
        status = item.responseStatus,
        headers = har_headers(item.responseHeaders),
        content = { text = item.responseBody },
      },
    }
  end
  return entries
end

---@param timestamp any
---@return integer ms 0 if it is no time
local function time_of(timestamp)
  local year, month, day, hour, min, sec, ms =
    tostring(timestamp):match("^(%d%d%d%d)%-(%d%d)%-(%d%d)T(%d%d):(%d%d):(%d%d)%.(%d%d%d)")
  local date = { year = year, month = month, day = day, hour = hour, min = min, sec = sec, isdst = false }
  return year and os.time(date) * 1000 + tonumber(ms) or 0
end

---The history has a response inside its request's entry. It goes back to where its duration puts it, so
---that what the server sent in the meantime comes before it.
---@param items any[]
---@return LogEntry[]
local function history(items)
  local entries, held, asked = {}, {}, sender.nothing_asked()
  local function release(now, from)
    held = values.filter(held, function(response)
      local is_due = response.due < now or response.due == now and from ~= response.entry.from
      entries[#entries + 1] = is_due and response.entry or nil
      return not is_due
    end)
  end
  for seq, item in ipairs(items) do
    local message, now = values.object(item.message), time_of(item.timestamp)
    local from = sender.infer(message, asked, sender.OTHER[item.origin] and item.origin)
    release(now, from)
    entries[#entries + 1] = log.entry_of({ from = from, message = item.message }, seq)
    if values.is_object(item.response) then
      local entry = log.entry_of(
        { from = sender.infer(item.response, asked, sender.OTHER[from]), message = item.response },
        seq
      )
      held[#held + 1] = { entry = entry, due = now + (now > 0 and tonumber(item.duration) or 0) }
    end
  end
  release(math.huge)
  return entries
end

---@param items any[]
---@return LogEntry[]? entries nil unless the items are messages, or the Inspector's history
---@return boolean? is_history
function exports.as_messages(items)
  local in_history = values.filter(items, function(item)
    return get(item, "direction") and values.is_object(item.message)
  end)
  if items[1] and #in_history == #items then
    return history(items), true
  end
  local entries, has_message = {}, false
  for seq, item in ipairs(items) do
    local entry = log.entry_of(item, seq)
    entries[seq] = entry or { seq = seq, text = json.encode(item), message = {}, is_stray = true }
    has_message = has_message or get(entry, "message", "jsonrpc") ~= nil
  end
  return has_message and entries or nil
end

return exports
