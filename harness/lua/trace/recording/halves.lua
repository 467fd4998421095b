-- A session that was saved as one file for each direction.
local RequestIndex = require("harness.lua.trace.request_index")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local sender = require("harness.lua.trace.recording.sender")
local values = require("harness.lua.core.values")

local halves = {}

local key_of = RequestIndex.key_of

---@param entries fun(): LogEntry?
---@return Role? role the side whose half this seems to be; nil if it has both
---@return boolean? is_certain it cannot be a whole session in which the other side said little
function halves.side_of(entries)
  local seen, requests, responses, greeted, went_on = {}, 0, 0, false, false
  local open, has_orphan = {}, false
  for entry in entries do
    local message, key = entry.message, key_of(entry.message.id)
    has_orphan = has_orphan or message.id ~= nil and not message.method and not open[key]
    open[key] = message.method ~= nil or nil
    local role = entry.from or not entry.is_stray and sender.certain(message)
    if role then
      seen[role] = true
    end
    if seen.client and seen.server then
      return nil
    elseif message.method then
      requests = requests + (message.id ~= nil and 1 or 0)
      greeted = greeted or message.method == "initialize"
      went_on = went_on or greeted and responses == 0 and message.method == "notifications/initialized"
    elseif not role and not entry.is_stray then
      responses = responses + 1
    end
  end
  if seen.server or not seen.client and requests == 0 then
    return (has_orphan or requests == 0) and "server" or nil, has_orphan or requests == 0
  end
  local is_client = seen.client and (went_on or requests > responses)
  return is_client and "client" or nil, is_client and (went_on or responses == 0)
end

---@param entries fun(): LogEntry?
---@param from Role
---@return fun(): LogEntry?
function halves.sent_by(entries, from)
  return function()
    local entry = entries()
    if entry then
      entry.from = from
    end
    return entry
  end
end

---@param entries fun(): LogEntry?
---@return LogEntry[] entries with no more of each message than pairing needs
local function all_of(entries)
  local all = {}
  for entry in entries do
    local message = entry.message
    local meta = values.object(values.get(message, "params", "_meta"))
    entry.message = {
      id = message.id,
      method = message.method,
      token = meta.progressToken or values.get(message, "params", "progressToken"),
      subscription = meta[protocol.META.subscription_id],
    }
    all[#all + 1] = entry
  end
  return all
end

---@param entry LogEntry
---@param is_request boolean or else a response
---@return any key of its id, if it is that
local function key_if(entry, is_request)
  local message = entry.message
  return message.id ~= nil and (message.method ~= nil) == is_request and key_of(message.id) or nil
end

---@param entry LogEntry
---@return string? key of its progress token, which is no id's
local function token_key(entry)
  return entry.message.token ~= nil and "\xFE" .. json.encode(entry.message.token) or nil
end

---@param entry LogEntry one of the server's
---@return any key of the id or the token of the client's request that it belongs to
local function cause_of(entry)
  local message = entry.message
  if message.id ~= nil then
    return key_if(entry, false)
  end
  return message.subscription ~= nil and key_of(message.subscription) or token_key(entry)
end

---What belongs to a request comes as soon after it as its file allows, and all else from the server as late.
---@param from_client fun(): LogEntry?
---@param from_server fun(): LogEntry?
---@return LogEntry[]
function halves.merge(from_client, from_server)
  local client, server, merged = all_of(from_client), all_of(from_server), {}
  local to_come, waiting, asked, dealt, ahead = {}, {}, {}, 0, 1
  for _, entry in ipairs(client) do
    local request = key_if(entry, true)
    for _, key in ipairs({ request, request and token_key(entry) }) do
      to_come[key] = (to_come[key] or 0) + 1
    end
  end
  local function deal(last)
    table.move(server, dealt + 1, last, #merged + 1, merged)
    dealt = math.max(dealt, last)
  end
  for _, entry in ipairs(client) do
    local request = key_if(entry, true)
    deal(asked[key_if(entry, false)] or 0)
    merged[#merged + 1] = entry
    waiting = entry.message.method == "initialize" and {} or waiting
    for _, key in ipairs({ request, request and token_key(entry) }) do
      waiting[key], to_come[key] = request, to_come[key] - 1
    end
    while server[ahead] do
      local question, cause = key_if(server[ahead], true), cause_of(server[ahead])
      if waiting[waiting[cause]] then
        waiting[cause] = server[ahead].message.method and waiting[cause]
        deal(ahead)
      elseif (to_come[cause] or 0) > 0 then
        break
      elseif question then
        asked[question] = ahead
      end
      ahead = ahead + 1
    end
  end
  deal(#server)
  return merged
end

return halves
