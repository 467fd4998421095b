-- Reads one of mcpspar's own transcripts.
local host = require("native.host")
local mistake_in = require("harness.lua.trace.recording.members")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local FORMAT = 1

---@param file LineFile
---@param start any
local function check_start(file, start)
  if start.format ~= FORMAT then
    file:refuse(
      ("the transcript's format is %s, and this mcpspar reads format %d"):format(
        values.show(start.format),
        FORMAT
      )
    )
  end
  local is_whole = type(start.scenario) == "string"
    and values.has({ "client", "server", "gateway", "both" }, start.role)
    and values.has({ "http", "stdio" }, start.transport)
    and (start.role == "both" or protocol.is_known(start.revision))
  if not is_whole then
    file:refuse("the start event lacks a scenario, role, revision or transport that mcpspar knows")
  end
end

---@param file LineFile
---@param begin fun(start: Start): EventSink
return function(file, begin)
  local take
  for event in file:values() do
    if type(values.get(event, "event")) ~= "string" or math.type(event.seq) ~= "integer" then
      file:refuse('not an event, which has "event" and "seq"')
    end
    local mistake = mistake_in(event)
    if mistake then
      file:refuse(mistake)
    elseif event.event == "start" then
      check_start(file, event)
      take = begin(event)
    elseif event.text ~= nil and type(event.text) ~= "string" then
      file:refuse('"text" is not a string')
    end
    local bytes = event.text
    if event.base64 then
      bytes = type(event.base64) == "string" and host.unbase64(event.base64)
        or file:refuse('"base64" is not Base64')
    end
    take(event, bytes)
  end
end
