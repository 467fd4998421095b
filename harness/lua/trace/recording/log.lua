-- Finds the messages in a file of lines: bare as tee saves them, or behind a logger's prefix.
local json = require("native.json")
local sender = require("harness.lua.trace.recording.sender")
local values = require("harness.lua.core.values")

local log = {}

---A message as a log or an export has it.
---@class LogEntry
---@field seq integer its line, or its place in an export
---@field text string
---@field message table of a batch the first; of one that is not whole, what could be made out
---@field from? Role if the file says
---@field is_lost? boolean the recorder shortened it
---@field is_stray? boolean it is no message
---@field server? string its name, in a log of several
---@field is_restart? boolean the server was started since the message before

---@alias SenderMarks table<string, Role> by a part of the prefix, in lower case

---In "bare" every line is from the wire. Any other has prefixes, and those of some name the sender.
---@alias LogStyle "bare"|"prefixed"|SenderMarks

---A log has one kind. Marks of another are from the server's standard error.
---@type SenderMarks[]
local MARKS = {
  { ["message from client:"] = "client", ["message from server:"] = "server" },
  { ["[editor -> server]"] = "client", ["[server -> editor]"] = "server" },
  {
    ["client -> server"] = "client",
    ["server <- client"] = "client",
    ["server -> client"] = "server",
    ["client <- server"] = "server",
  },
}
local START_MARKS = { "] Initializing server...", "] Connection state: Starting" }
local LEVELS = { "trace", "debug", "info", "warn", "warning", "error" }
local SHORTENED = "%[%d+ chars truncated%]"
local LONGEST_PREFIX = 512

---@param value any
---@return table object the value, or the first of a batch
local function first_object(value)
  return values.object(values.array(value)[1] or value)
end

---@param value any
---@return table? message the first object, if it is meant as a message
function log.message_in(value)
  local message = first_object(value)
  return (message.jsonrpc or message.method or message.result or message.error) ~= nil and message or nil
end

---@param value any
---@param seq integer
---@param text? string the value as it was written
---@return LogEntry? entry if the value is a message, or wraps one
function log.entry_of(value, seq, text)
  local from = values.get(value, "from")
  if sender.OTHER[from] and value.message ~= nil then
    local message = log.message_in(value.message) or {}
    return { seq = seq, text = json.encode(value.message), message = message, from = from }
  end
  local message = log.message_in(value)
  return message and { seq = seq, text = text or json.encode(value), message = message }
end

---The id and the method of a message that is not whole, if they come before or after all that is nested.
---@param text string
---@return table
local function outline_of(text)
  local head = text:match("^%s*{([^{[]*)") or ""
  local tail = text:sub(-LONGEST_PREFIX):match('("jsonrpc"%s*:[^{}]*)}') or ""
  local members = head:sub(1, LONGEST_PREFIX) .. "{" .. tail .. ","
  local id = members:match('"id"%s*:%s*("[^"{]*")') or members:match('"id"%s*:%s*(%-?%d+)%s*,')
  local method = members:match('"method"%s*:%s*("[^"{]*")')
  return { id = id and json.decode(id), method = method and json.decode(method) }
end

---@param line string
---@return string prefix
---@return string? rest from where JSON begins
local function split(line)
  local at = line:sub(1, LONGEST_PREFIX):find('%[?{%s*"')
  return line:sub(1, (at or LONGEST_PREFIX) - 1), at and line:sub(at)
end

---@param prefix string
---@param marks SenderMarks
---@return Role?
local function marked_sender(prefix, marks)
  local lower = prefix:lower()
  for mark, role in pairs(marks) do
    if lower:find(mark, 1, true) and not lower:find("[server stderr]", 1, true) then
      return role
    end
  end
end

---@param prefix string
---@return string? name Claude Desktop has it in brackets, before or after the level
local function server_in(prefix)
  local one, other = prefix:match("^%S+Z %[([^]]*)%] %[([^]]*)%] ")
  return values.has(LEVELS, one) and other or one
end

---@param file LineFile
---@return LogStyle? style nil if no line has a message
function log.style_of(file)
  local style
  for line in file.next_line, file:rewind() do
    local prefix, rest = split(line)
    local entry = log.entry_of(json.decode(line), 0, line)
    if entry and (entry.message.jsonrpc or entry.from) then
      return "bare"
    end
    for _, marks in ipairs(rest and MARKS or {}) do
      if marked_sender(prefix, marks) then
        return marks
      end
    end
    local is_prefixed = rest and prefix:find("%S") and rest:find('"jsonrpc"', 1, true)
    style = is_prefixed and "prefixed" or style or entry and "bare"
  end
  return style
end

---@param line string
---@return string
local function without_ending(line)
  return line:sub(-1) == "\n" and line:sub(1, line:sub(-2) == "\r\n" and -3 or -2) or line
end

---@param file LineFile
---@param line string
---@return LogEntry?
local function bare_entry(file, line)
  local text = without_ending(line)
  local value, problem = json.decode(text)
  if problem and file:note_cut(line, problem) then
    return nil
  end
  local entry = log.entry_of(value, file.number, text)
  if entry then
    return entry
  end
  local is_lost = problem ~= nil and text:find("^%s*{") ~= nil and text:find(SHORTENED) ~= nil
  local message = problem and outline_of(text) or {}
  return { seq = file.number, text = text, message = message, is_lost = is_lost, is_stray = not is_lost }
end

---A logger writes what it has parsed, so a message that is broken here was broken by the logger.
---@param text string JSON, and whatever the logger put behind it
---@param seq integer
---@return LogEntry
local function logged_entry(text, seq)
  local value, problem = json.decode(text)
  local suffix = problem and problem:match("^text follows.* (%d+)$")
  if suffix then
    text = text:sub(1, tonumber(suffix) - 1)
    value = json.decode(text)
  end
  local message = value and first_object(value) or outline_of(text)
  local is_lost = value == nil or text:find(SHORTENED) ~= nil
  return { seq = seq, text = without_ending(text), message = message, is_lost = is_lost }
end

---@param file LineFile
---@param style LogStyle
---@return fun(): LogEntry?
function log.entries(file, style)
  local started = {}
  file:rewind()
  return function()
    for line in file.next_line, file do
      if style == "bare" then
        return bare_entry(file, line)
      end
      local prefix, rest = split(line)
      local from, server =
        type(style) == "table" and marked_sender(prefix, style) or nil, server_in(prefix) or ""
      if from or style == "prefixed" and rest and rest:find('"jsonrpc"', 1, true) then
        local entry = logged_entry(rest or "", file.number)
        -- Without a mark, the first JSON of a line may be the logger's own.
        entry.is_lost = entry.is_lost or not from and entry.message.jsonrpc == nil
        entry.from, entry.server, entry.is_restart, started[server] = from, server, started[server], nil
        return entry
      end
      for _, mark in ipairs(START_MARKS) do
        started[server] = started[server] or prefix:find(mark, 1, true) ~= nil
      end
    end
  end
end

return log
