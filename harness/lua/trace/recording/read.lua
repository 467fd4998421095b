-- Reads a recording of any kind as the events of a transcript.
local LineFile = require("harness.lua.trace.recording.lines")
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local values = require("harness.lua.core.values")

---@alias EventSink fun(event: Event, bytes?: string)

---@param first string
---@return "transcript"|"har"|"messages"
local function kind_of(first)
  local value = json.decode(first)
  if values.get(value, "event") == "start" then
    return "transcript"
  end
  local opens_document = value == nil and (first:find("^%s*{%s*$") or first:find('^%s*{%s*"log"'))
  return (opens_document or values.get(value, "log")) and "har" or "messages"
end

---Raises a failure that names the file, the line and the cause if it is no recording.
---@param path string
---@param begin fun(start: Start): EventSink called for each run in the file
---@return boolean was_cut whether the last line was cut short
return function(path, begin)
  local file <close> = LineFile.open(path)
  local first = file:next_line() or file:refuse("the file is empty", 1)
  require("harness.lua.trace.recording." .. kind_of(assert(first)))(file, first, function(start)
    local take = begin(start)
    return function(event, bytes)
      local ok, failure = errors.try(take, event, bytes)
      if not ok then
        file:refuse("cannot be judged: " .. failure.message:gsub("^harness/%S+:%d+: ", ""))
      end
    end
  end)
  return file.was_cut == true
end
