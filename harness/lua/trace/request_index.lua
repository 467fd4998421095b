-- The requests of one conversation, by id and by progress token. A proxy may run for days, so of those
-- that are over only the latest are kept whole, and those that may yet get a response or a task's
-- progress. Of the others, a few bits remain for the rules that look back.
local IdSet = require("harness.lua.trace.id_set")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

-- For each of the two queues of requests that are over.
local MOST_KEPT, MOST_BYTES = 4096, 64 * 1024 * 1024

---@alias RequestQueue { [integer]: Message, first: integer, last: integer, bytes: integer }

---@class RequestIndex
---@field pending table<Role, table<any, Message>> unanswered requests, by sender and key of the id
---@field listens table<any, Message> listen requests, by key of the id
---@field resumable table<string, Message> detached requests, by the last event id of their streams
---@field by_id table<Role, table<any, Message[]>> oldest first
---@field by_token table<Role, table<any, Message[]>>
---@field answered RequestQueue
---@field lingering RequestQueue those that may still get a message, and that ordinary traffic must not push out
---@field forgotten IdSet what is known of those that are no longer kept
---@field greeting? Message the latest initialize to have left the queues
local RequestIndex = {}
RequestIndex.__index = RequestIndex

---@return RequestIndex
function RequestIndex.new()
  return setmetatable({
    pending = { client = {}, server = {} },
    listens = {},
    forgotten = IdSet.new(),
    resumable = {},
    by_id = { client = {}, server = {} },
    by_token = { client = {}, server = {} },
    answered = { first = 1, last = 0, bytes = 0 },
    lingering = { first = 1, last = 0, bytes = 0 },
  }, RequestIndex)
end

---@param id any
---@return any key equal for equal ids, and never nil
local function key_of(id)
  if type(id) == "table" then
    return "\xFF" .. json.encode(id)
  end
  return id == nil and json.null or id
end
RequestIndex.key_of = key_of

---@param lists table<any, Message[]>
---@param name any
---@param request Message
local function add_to(lists, name, request)
  local key = key_of(name)
  local list = lists[key]
  if list then
    list[#list + 1] = request
  elseif name ~= nil then
    lists[key] = { request }
  end
end

---@param lists table<any, Message[]>
---@param name any
---@param request Message
local function remove_from(lists, name, request)
  local key = key_of(name)
  local list = lists[key]
  for i = 1, list and #list or 0 do
    if list[i] == request then
      table.remove(list, i)
      lists[key] = list[1] and list
      return
    end
  end
end

---Over HTTP only a session id shows that two requests are of one sender. That of initialize is in its
---response.
---@param request Message
---@return string? scope within which its id has to be unique
function RequestIndex.scope_of(request)
  local channel = request.channel
  if channel.transport == "stdio" or channel.is_sse then
    return ""
  end
  local given = request.method == "initialize" and get(request.response, "headers", "mcp-session-id")
  return not protocol.is_modern(request.revision) and (given or channel.client.headers["mcp-session-id"])
    or nil
end

---@param request Message
---@return boolean whether it has been neither answered nor cancelled
function RequestIndex.awaits_response(request)
  return not (
    request.response
    or request.is_response_lost
    or request.cancelled
    or request.is_cancelled_by_server
  )
end

---Whether the id of an earlier request is still taken.
---@param earlier Message
---@return boolean
function RequestIndex.holds_its_id(earlier)
  if protocol.is_modern(earlier.revision) then
    return RequestIndex.awaits_response(earlier)
  elseif earlier.from == "server" or earlier.channel.transport == "stdio" then
    return true
  end
  local side = earlier.channel.server
  return side.status and side.status < 300 or not (side.status or earlier.cancelled or earlier.is_detached)
end

---@param request Message
---@return boolean whether it was answered with a task, which goes on
function RequestIndex.began_task(request)
  return (get(request.response, "result", "task") or get(request.response, "result", "taskId")) ~= nil
end

---@param request Message of a page
---@param cache_scope any
---@return string
local function page_group(request, cache_scope)
  return ("page %s %s %s"):format(request.method, request.headers.authorization, tostring(cache_scope))
end

---@param forgotten IdSet
---@param request Message
local function summarise(forgotten, request)
  local from, token, scope = request.from, request.meta.progressToken, RequestIndex.scope_of(request)
  forgotten:add("id " .. from, request.id)
  if scope and not request.deliberate and RequestIndex.holds_its_id(request) then
    forgotten:add("taken " .. from .. scope, request.id)
  end
  if token ~= nil then
    forgotten:add("token " .. from, token)
    local stream = request.response and request.response.channel
    if stream and (stream.transport == "stdio" or stream.is_sse and from == "client") then
      forgotten:add("answered " .. from, token)
    end
  end
  local result = values.object(get(request.response, "result"))
  if type(result.nextCursor) == "string" and protocol.is_modern(request.revision) then
    forgotten:add(page_group(request, result.cacheScope), result.nextCursor)
  end
end

---@param self RequestIndex
---@param request Message
---@return boolean
local function may_get_message(self, request)
  if request.response then
    return request.meta.progressToken ~= nil and RequestIndex.began_task(request)
  end
  local channel = request.channel
  local has_stream = channel.transport == "stdio"
    or channel.is_sse
    or request.is_detached and channel.server.last_event_id
  return has_stream and self.pending[request.from][key_of(request.id)] == request or false
end

---@param self RequestIndex
---@param request Message
local function forget(self, request)
  summarise(self.forgotten, request)
  local key, pending = key_of(request.id), self.pending[request.from]
  pending[key] = pending[key] ~= request and pending[key] or nil
  self.listens[key] = self.listens[key] ~= request and self.listens[key] or nil
  remove_from(self.by_id[request.from], request.id, request)
  remove_from(self.by_token[request.from], request.meta.progressToken, request)
  if request.is_detached then
    for id, detached in pairs(self.resumable) do
      self.resumable[id] = detached ~= request and detached or nil
    end
  end
end

---Notes that a request was answered, which happens once, or is no longer waited for.
---@param request Message
function RequestIndex:finish(request)
  if request.is_given_up or request.kind ~= "request" then
    return
  end
  request.is_given_up = not request.response or nil
  local may_get_more = not request.response
    or request.meta.progressToken ~= nil
    or request.method == "subscriptions/listen"
  local queue = may_get_more and self.lingering or self.answered
  queue.last, queue.bytes = queue.last + 1, queue.bytes + #request.raw
  queue[queue.last] = request
  while queue.last - queue.first >= MOST_KEPT or queue.bytes > MOST_BYTES do
    local oldest = queue[queue.first]
    queue[queue.first], queue.first, queue.bytes = nil, queue.first + 1, queue.bytes - #oldest.raw
    if oldest.method == "initialize" then
      oldest, self.greeting = self.greeting, oldest
    end
    if oldest and not may_get_message(self, oldest) then
      forget(self, oldest)
    end
  end
end

---@param request Message
function RequestIndex:add(request)
  local key, pending = key_of(request.id), self.pending[request.from]
  local displaced = pending[key]
  if displaced then
    request.displaces = true
    self:finish(displaced)
  end
  pending[key] = request
  if request.method == "subscriptions/listen" then
    self.listens[key] = request
  end
  add_to(self.by_id[request.from], request.id, request)
  add_to(self.by_token[request.from], request.meta.progressToken, request)
end

---@alias RequestTest fun(request: Message, argument: any): any

---@param list? Message[]
---@param accepts? RequestTest
---@param argument any
---@param first? integer
---@param last? integer
---@return Message?
local function latest_of(list, accepts, argument, first, last)
  for i = last or list and #list or 0, first or 1, -1 do
    ---@cast list Message[]
    if not accepts or accepts(list[i], argument) then
      return list[i]
    end
  end
end

---@param from Role
---@param id any
---@param accepts? RequestTest
---@param argument any for that
---@return Message? request the latest
function RequestIndex:with_id(from, id, accepts, argument)
  return latest_of(id ~= nil and self.by_id[from][key_of(id)] or nil, accepts, argument)
end

---@param from Role
---@param token any
---@param accepts? RequestTest
---@param argument any for that
---@return Message? request the latest
function RequestIndex:with_token(from, token, accepts, argument)
  return latest_of(token ~= nil and self.by_token[from][key_of(token)] or nil, accepts, argument)
end

---@param accepts RequestTest
---@param argument any for that
---@return Message? request the latest of those that are over
function RequestIndex:find_finished(accepts, argument)
  local one, other = self.answered, self.lingering
  local plain = latest_of(one, accepts, argument, one.first, one.last)
  local lingering = latest_of(other, accepts, argument, other.first, other.last)
  return plain and not (lingering and lingering.seq > plain.seq) and plain or lingering
end

---@param from Role
---@param id any
---@return boolean whether any request has had it, however long ago
function RequestIndex:was_made(from, id)
  return self:with_id(from, id) ~= nil or self.forgotten:has("id " .. from, id)
end

---@param request Message
---@return boolean whether a legacy request that is no longer kept holds its id
function RequestIndex:was_id_taken(request)
  return not protocol.is_modern(request.revision)
    and self.forgotten:has("taken " .. request.from .. RequestIndex.scope_of(request), request.id)
end

---@param from Role
---@param token any
---@return boolean was_given whether a request that is no longer kept gave it
function RequestIndex:was_token_given(from, token)
  return self.forgotten:has("token " .. from, token)
end

---@param from Role
---@param token any
---@return boolean was_answered whether such a request was answered on the one stream that its progress has
function RequestIndex:was_token_answered(from, token)
  return self.forgotten:has("answered " .. from, token)
end

---@param request Message one with a cursor
---@param cache_scope string
---@return boolean whether a page that is no longer kept gave that cursor, and had this scope
function RequestIndex:was_page_scoped(request, cache_scope)
  return self.forgotten:has(page_group(request, cache_scope), request.params.cursor)
end

return RequestIndex
