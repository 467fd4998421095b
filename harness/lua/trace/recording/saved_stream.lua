-- An HTTP+SSE stream as an archive has it: in one piece, apart from the posts that it answers. This
-- deals its events out between those posts, each as late as the messages allow.
local framing = require("native.framing")
local json = require("native.json")
local sse_endpoint = require("harness.lua.mcp.sse_endpoint")
local values = require("harness.lua.core.values")

---@class SavedStream
---@field target string where its client posts
---@field events SseEvent[]
---@field dealt integer
---@field asked table<any, true> the ids of the requests posted so far
---@field answered table<any, true> the ids of its responses
local SavedStream = {}
SavedStream.__index = SavedStream

---@param text? string
---@return any id
---@return boolean is_request
local function identify(text)
  local message = values.object(json.decode(text or ""))
  return message.id ~= nil and json.encode(message.id) or nil, message.method ~= nil
end

---@param url string
---@param body? string
---@return SavedStream? stream nil unless the body begins with an `endpoint` event
function SavedStream.read(url, body)
  local events = values.filter(framing.sse():feed(body or ""), function(event)
    return event.data
  end)
  local target = events[1] and events[1].type == "endpoint" and sse_endpoint.resolve(url, events[1].data)
  if not target then
    return nil
  end
  local answered = {}
  for _, event in ipairs(events) do
    local id, is_request = identify(event.data)
    answered[not is_request and id or ""] = true
  end
  return setmetatable(
    { target = target, events = events, dealt = 0, asked = {}, answered = answered },
    SavedStream
  )
end

---@param last integer
---@return string bytes the events up to that one that have not been dealt yet
function SavedStream:deal(last)
  local pieces = {}
  for position = self.dealt + 1, last do
    local event = self.events[position]
    pieces[#pieces + 1] = ("event: %s\ndata: %s\n\n"):format(
      event.type or "message",
      (event.data:gsub("\n", "\ndata: "))
    )
  end
  self.dealt = math.max(self.dealt, last)
  return table.concat(pieces)
end

---@param posted? string
---@return string bytes what the client must have had before it posted this
function SavedStream:before(posted)
  local id, is_request = identify(posted)
  for position = self.dealt + 1, id and not is_request and #self.events or 0 do
    local asked, is_question = identify(self.events[position].data)
    if is_question and asked == id then
      return self:deal(position)
    end
  end
  return ""
end

---@param posted? string
---@return string bytes the responses that can follow it, with what came between them
function SavedStream:after(posted)
  local id, is_request = identify(posted)
  if id and is_request then
    self.asked[id] = true
  end
  local last = self.dealt
  for position = self.dealt + 1, #self.events do
    local answered, is_question = identify(self.events[position].data)
    if answered and (is_question or not self.asked[answered]) then
      break
    end
    last = answered and position or last
  end
  return self:deal(last)
end

---@param posted? string
---@return any id that of the request posted, if the archive has no response to it
function SavedStream:unanswered(posted)
  local id, is_request = identify(posted)
  return id and is_request and not self.answered[id] and json.decode(id) or nil
end

return SavedStream
