-- One JSON-RPC message as it was seen, however wrong it is.
local json = require("native.json")
local limits = require("harness.lua.core.limits")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local LONGEST_QUOTED = 4096
local PAYLOADS = { "content", "structuredContent", "contents", "messages", "tools", "prompts", "resources" }

---@alias Role "client"|"server"
---@alias SubjectRole Role|"gateway"

---@class Message
---@field seq integer the event that completed it
---@field from Role
---@field channel Channel
---@field raw string
---@field value any the decoded JSON, or nil
---@field problem? string why it could not be decoded
---@field kind "request"|"notification"|"result"|"error"|"invalid"
---@field id any
---@field method? string
---@field params table empty if absent or not an object
---@field body table the result, or else the params, likewise
---@field meta table the _meta of that, likewise
---@field result any
---@field error any
---@field headers table<string, string> those of its HTTP message, by lower-case name
---@field event_id? string that of its event, on an event stream
---@field revision string the revision that it is judged by
---@field deliberate? boolean the harness meant to break rules with it
---@field request? Message what a response answers
---@field response? Message
---@field subscription? Message the listen request that a notification belongs to
---@field cause? Message the client's request in whose course a server sent this notification or request
---@field flaws? Flaw[] of a request that the subject received, if they can be told
---@field follows_fault? boolean a faulty message before it on its stream was still unanswered
---@field round? InputRound the input_required result that a retry answers
---@field foreign_round? InputRound another request's, whose state or answers it has
---@field ms? number when it was recorded, if that is known
---@field displaces? boolean an unanswered request had the same id
---@field is_given_up? boolean the waiting for it ended before any response
---@field batch? Message[] all the messages of the array that it came in
---@field is_response_lost? boolean the program that recorded it lost that
---@field cancelled? boolean the client no longer waits on it
---@field is_cancelled_by_server? boolean of a listen on a shared stream
---@field is_detached? boolean its legacy stream lost the connection, which does not cancel it
local Message = {}
Message.__index = Message

---@param object table
---@return string
local function kind_of(object)
  if type(object.method) == "string" then
    return object.id == nil and "notification" or "request"
  elseif object.error ~= nil and (object.error ~= json.null or object.result == nil) then
    return "error"
  end
  return object.result ~= nil and "result" or "invalid"
end

---@param raw string
---@return Message
function Message.parse(raw)
  local value, problem, too_deep = json.decode(raw, limits.get("limit_nesting"))
  if too_deep then
    limits.refuse("limit_nesting", "the nesting of a message")
  end
  local object = values.object(value)
  local params = values.object(object.params)
  local kind = kind_of(object)
  local body = kind == "result" and values.object(object.result) or params
  return setmetatable({
    raw = raw,
    value = value,
    problem = problem,
    kind = kind,
    id = object.id,
    method = type(object.method) == "string" and object.method or nil,
    params = params,
    body = body,
    meta = values.object(body._meta),
    result = kind == "result" and object.result or nil,
    error = kind == "error" and object.error or nil,
  }, Message)
end

---@return Message[]? members nil unless it is an array that has any
function Message:unbatch()
  local members = {}
  for i, member in ipairs(values.array(self.value)) do
    members[i] = Message.parse(json.encode(member))
    members[i].batch = members
  end
  return members[1] and members
end

---What is kept of a result that has been judged, since rules remember thousands of exchanges.
---@return Message outline without the payload, but as good for evidence
function Message:outline()
  if #self.raw <= LONGEST_QUOTED or self.kind ~= "result" then
    return self
  end
  local outline, result = setmetatable(values.merge(self), Message), values.merge(self.body)
  for _, member in ipairs(PAYLOADS) do
    result[member] = nil
  end
  outline.raw, outline.value, outline.result, outline.body =
    self.raw:sub(1, LONGEST_QUOTED + 1), nil, result, result
  return outline
end

---@param role Role
---@return table? capabilities what that side had declared for this message; nil if that was not seen
function Message:capabilities(role)
  return self.channel.conversation.declared:capabilities(role, self)
end

---@param name any
---@return table? definition as it was last listed in this conversation, unless the list has changed since
function Message:tool(name)
  return self.channel.conversation.declared.tools[name]
end

---@return string? id of the task that it makes, names or answers a request about
function Message:task_id()
  local naming = self.request or self
  local holder = tasks.NAMING[naming.method] and naming.params or tasks.handle(self)
  return holder and type(holder.taskId) == "string" and holder.taskId or nil
end

---@return KnownTask? task that one, if its handle was seen
function Message:task()
  return self.channel.conversation.declared.tasks:find(self, self:task_id())
end

---@return Message? request the one whose work it reports, which for a task is the one that made that
function Message:origin()
  if tasks.NAMING[(self.request or self).method] then
    return values.get(self:task(), "request")
  end
  return self.request
end

---@param value any
---@param part table
---@return string? pointer
local function pointer_to(value, part)
  if value == part then
    return ""
  end
  for key, member in pairs(type(value) == "table" and value or {}) do
    local rest = pointer_to(member, part)
    if rest then
      return "/" .. (math.type(key) and key - 1 or key) .. rest
    end
  end
end

---@param part table an object in it
---@return string? pointer nil for its own params or result
function Message:place_of(part)
  return part ~= self.body and pointer_to(self.value, part) or nil
end

---@param from Role
---@param is_upstream? boolean it is between a gateway and the server behind that
---@return string
function Message.arrow(from, is_upstream)
  return (from == "client" and "->" or "<-") .. (is_upstream and " upstream:" or "")
end

---@return string
function Message:summary()
  local what = self.method
  if self.kind == "invalid" then
    return values.clip(self.raw, 80)
  elseif self.kind == "error" then
    what = "error " .. values.show(values.get(self.error, "code"))
  elseif self.kind == "result" then
    what = values.get(self.result, "resultType") == "input_required" and "input_required" or "result"
  end
  ---@cast what string
  return values.clip(what, 80) .. (self.id == nil and "" or (" (id %s)"):format(values.show(self.id)))
end

---@return Evidence[]
function Message:evidence()
  local side, upstream = self.channel[self.from], self.channel.is_upstream
  local text = ("%s %s%s%s"):format(
    Message.arrow(self.from, upstream),
    side.status and side.status .. " " or "",
    self:summary() .. (self.batch and (", in a batch of %d"):format(#self.batch) or ""),
    self.from == "server" and self.channel.replica and " from replica " .. self.channel.replica or ""
  )
  local raw = #self.raw > LONGEST_QUOTED and self.raw:sub(1, LONGEST_QUOTED) .. "..." or self.raw
  return {
    { seq = self.seq, text = text, from = self.from, upstream = upstream, raw = (side.head or "") .. raw },
  }
end

return Message
