-- The requests of one conversation, by id and by progress token. One that is under way is always kept.
-- A proxy may run for days, so of those that are over only the latest are.
local json = require("native.json")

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
local RequestIndex = {}
RequestIndex.__index = RequestIndex

---@return RequestIndex
function RequestIndex.new()
  return setmetatable({
    pending = { client = {}, server = {} },
    listens = {},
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
  local list = lists[key] or {}
  for i = 1, #list do
    if list[i] == request then
      table.remove(list, i)
      lists[key] = list[1] and list
      return
    end
  end
end

---@param self RequestIndex
---@param request Message
local function forget(self, request)
  local key, pending = key_of(request.id), self.pending[request.from]
  pending[key] = pending[key] ~= request and pending[key] or nil
  self.listens[key] = self.listens[key] ~= request and self.listens[key] or nil
  remove_from(self.by_id[request.from], request.id, request)
  remove_from(self.by_token[request.from], request.meta.progressToken, request)
  for id, detached in pairs(request.is_detached and self.resumable or {}) do
    self.resumable[id] = detached ~= request and detached or nil
  end
end

---Notes that a request was answered, or is no longer waited for.
---@param request Message
function RequestIndex:finish(request)
  if request.is_finished or request.kind ~= "request" then
    return
  end
  request.is_finished = true
  local may_get_more = not request.response
    or request.meta.progressToken ~= nil
    or request.method == "subscriptions/listen"
  local queue = may_get_more and self.lingering or self.answered
  queue.last, queue.bytes = queue.last + 1, queue.bytes + #request.raw
  queue[queue.last] = request
  while queue.last - queue.first >= MOST_KEPT or queue.bytes > MOST_BYTES do
    local oldest = queue[queue.first]
    queue[queue.first], queue.first, queue.bytes = nil, queue.first + 1, queue.bytes - #oldest.raw
    forget(self, oldest)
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

return RequestIndex
