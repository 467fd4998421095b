-- Tells the layouts of recordings apart, and reads each as the events of a transcript.
local LineFile = require("harness.lua.trace.recording.lines")
local errors = require("harness.lua.core.errors")
local exports = require("harness.lua.trace.recording.exports")
local halves = require("harness.lua.trace.recording.halves")
local json = require("native.json")
local log = require("harness.lua.trace.recording.log")
local play_har = require("harness.lua.trace.recording.har")
local play_messages = require("harness.lua.trace.recording.messages")
local play_transcript = require("harness.lua.trace.recording.transcript")
local values = require("harness.lua.core.values")

local read = {}

local LAYOUTS = "mcpspar reads its own transcripts, HAR files, JSON-RPC messages as JSON Lines or a JSON array, "
  .. "the logs of Claude Desktop and of VS Code at trace level, and the Inspector's history and network "
  .. "exports. To get a recording, put `mcpspar proxy --out FOLDER` between the client and the server"

---@alias EventSink fun(event: Event, bytes?: string)

---One file, or the two halves of a session.
---@class Recording
---@field name string
---@field file LineFile
---@field is_transcript? boolean
---@field is_scripted? boolean only one side of it is judged
---@field archive? any[] the entries of a HAR file
---@field entries? fun(): fun(): LogEntry? reads its messages from the start
---@field is_unordered? boolean the order between the two sides is a guess
---@field side? Role the one whose half it seems to be
---@field is_half? boolean it is certainly that
---@field other? Recording the server's half, if this is the client's

---@param file LineFile
---@param first string
---@param value any of that line
---@return any document nil unless the file is a single JSON value
---@return { cause: string, line: integer }? mistake if it begins as one
local function document_of(file, first, value)
  if value ~= nil then
    return not file:next_line() and value or nil
  elseif not (first:find("^%s*[{[]%s*$") or first:find("^%s*%[%s*{") or first:find('^%s*{%s*"log"')) then
    return nil
  end
  local text = first .. file:rest()
  local document, problem = json.decode(text)
  if not problem then
    return document
  end
  local cause, byte = problem:match("^(.*) at byte (%d+)$")
  local _, feeds = text:sub(1, tonumber(byte or 1) - 1):gsub("\n", "")
  return nil, { cause = "not JSON: " .. (cause or problem), line = file.number + feeds }
end

---@param list LogEntry[]
---@return fun(): fun(): LogEntry?
local function reader_of(list)
  return function()
    local position = 0
    return function()
      position = position + 1
      return list[position]
    end
  end
end

---@param path string
---@return Recording
local function identify(path)
  local file <close> = LineFile.open(path)
  local first = assert(file:next_line() or file:refuse("the file is empty", 1))
  local recording, number = { name = path, file = file }, file.number
  local value, problem = json.decode(first)
  if values.get(value, "event") == "start" then
    recording.is_transcript, recording.is_scripted = true, value.role ~= "both"
    return recording
  end
  local document, mistake = document_of(file, first, value)
  local archive = values.get(document, "log", "entries")
  recording.archive = json.type(archive) == "array" and archive or exports.as_har(values.array(document))
  if recording.archive then
    return recording
  end
  local list, is_history =
    exports.as_messages(json.type(document) == "array" and document or { value == nil and document or nil })
  local style = not list and (document == nil or value ~= nil) and log.style_of(file)
  if mistake and type(style) ~= "table" then
    file:refuse(mistake.cause .. ". " .. LAYOUTS, mistake.line)
  elseif not list and not style then
    local cause = (document or value) and "not a transcript, JSON Lines of messages, or a HAR file"
      or ("not JSON (%s): %s"):format(problem, values.clip(first:gsub("\r?\n", ""), 60))
    file:refuse(cause .. ". " .. LAYOUTS, number)
  end
  recording.is_unordered = is_history
  recording.entries = list and reader_of(list)
    or function()
      return log.entries(file, style --[[@as LogStyle]])
    end
  recording.side, recording.is_half = halves.side_of(recording.entries())
  return recording
end

---Raises a failure that names the file, the line and the cause if one is no recording.
---@param paths string[]
---@return Recording[] recordings in which the first client's half has the first server's, and so on
function read.open(paths)
  local recordings, unpaired = {}, { client = {}, server = {} }
  for _, path in ipairs(paths) do
    local recording = identify(path)
    local side = recording.side
    local earlier = side and table.remove(unpaired[side == "client" and "server" or "client"], 1)
    if earlier then
      local client, server = earlier.recording, recording
      if side == "client" then
        client, server = server, client
      end
      client.other, client.name = server, client.name .. " and " .. server.name
      recordings[earlier.position] = client
    else
      recordings[#recordings + 1] = recording
      table.insert(unpaired[side] or {}, { recording = recording, position = #recordings })
    end
  end
  return recordings
end

---@param recording Recording whose files are open
---@param begin fun(start: Start): EventSink
local function play(recording, begin)
  local file, other = recording.file, recording.other
  if recording.is_transcript then
    play_transcript(file, begin)
  elseif recording.archive then
    play_har(file, recording.archive, begin)
  else
    local entries = recording.entries()
    if other then
      local from_server = halves.sent_by(other.entries(), "server")
      entries = reader_of(halves.merge(halves.sent_by(entries, "client"), from_server))()
    elseif recording.is_half then
      entries = halves.sent_by(entries, recording.side)
    end
    local take = begin({ scenario = recording.name, role = "both", transport = "stdio" })
    play_messages(entries, take, recording.is_unordered or other ~= nil or recording.is_half)
  end
end

---@param recording Recording
---@param begin fun(start: Start): EventSink called for each run in it
---@return boolean was_cut whether the last line was cut short
function read.play(recording, begin)
  local file <close> = recording.file:rewind()
  local other_file <close> = recording.other and recording.other.file:rewind()
  ---@type Event?
  local under_way
  local ok, failure = errors.try(play, recording, function(start)
    local take = begin(start)
    return function(event, bytes)
      under_way = event
      take(event, bytes)
      under_way = nil
    end
  end)
  if under_way then
    local source = under_way.from == "server" and other_file or file
    local cause = "cannot be judged: " .. failure.message:gsub("^harness/%S+:%d+: ", "")
    source:refuse(cause, recording.entries and under_way.seq)
  elseif not ok then
    error(failure, 0)
  end
  return file.was_cut or other_file and other_file.was_cut or false
end

return read
