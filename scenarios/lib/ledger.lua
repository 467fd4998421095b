-- A rule's memory of the latest requests of each conversation, by id or by progress token. It is
-- bounded, since a proxy may watch one conversation for days.
local json = require("native.json")

local ledger = {}

local GENERATION, GENERATION_BYTES = 1024, 32 * 1024 * 1024

---@param value any
---@return any key equal for equal values
local function key_of(value)
  return type(value) == "table" and "\xFF" .. json.encode(value) or value
end

---@param check Check
---@param name any an id or a token
---@param request Message
function ledger.note(check, name, request)
  local conversation = request.channel.conversation
  local book = check.state[conversation] or { size = 0, bytes = 0, new = {}, old = {} }
  if book.size == GENERATION or book.bytes > GENERATION_BYTES then
    book = { size = 0, bytes = 0, new = {}, old = book.new }
  end
  check.state[conversation], book.size, book.bytes = book, book.size + 1, book.bytes + #request.raw
  if name ~= nil then
    book.new[key_of(name)] = request
  end
end

---@param check Check
---@param name any
---@param message Message one of the same conversation
---@return Message? request the latest that was noted under that name
function ledger.find(check, name, message)
  local book, key = check.state[message.channel.conversation], key_of(name)
  return book and (book.new[key] or book.old[key])
end

---Whether requests may have been made before the recording began.
---@param message Message
---@return boolean
function ledger.has_gap(message)
  local conversation = message.channel.conversation
  return conversation.is_partial == true and not conversation.default_revision
end

return ledger
