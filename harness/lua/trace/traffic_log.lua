-- A transcript as lines that people read: the latest few as evidence, or all of them for -v.
local Message = require("harness.lua.trace.message")
local values = require("harness.lua.core.values")

local RECENT = 8
local LONGEST_IN_FULL = 2000

---@class Evidence
---@field seq integer
---@field text string
---@field from? Role the side that it came from, if it went over the wire
---@field upstream? boolean it is between a gateway and the server behind that
---@field raw? string a message's bytes, after its HTTP head

---@class TrafficLog
---@field recent { evidence: fun(self: any): Evidence[] }[]
---@field verbose? boolean
---@field traffic? Evidence[] what is verbose and has no stream
---@field stream? file* where lines go as they happen
local TrafficLog = {}
TrafficLog.__index = TrafficLog

---@param verbose? boolean
---@param stream? file*
---@return TrafficLog
function TrafficLog.new(verbose, stream)
  local traffic = verbose and not stream and {} or nil
  return setmetatable({ recent = {}, verbose = verbose, stream = stream, traffic = traffic }, TrafficLog)
end

---@param seq integer
---@param text string
function TrafficLog:write(seq, text)
  if self.stream then
    self.stream:write(("#%-4d %s\n"):format(seq, text))
  else
    table.insert(self.traffic, { seq = seq, text = text })
  end
end

local ENDINGS = {
  clean = "end of stream",
  cut = "connection closed in mid-message",
  reset = "connection reset",
  refused = "connection refused",
}

---@param how string
---@param detail? string
---@return string
function TrafficLog.ending(how, detail)
  return ENDINGS[how] or ("connection failed: " .. values.clip(detail or ""))
end

---@param event Event
---@return string
function TrafficLog.exit(event)
  return event.signal and ("was ended by signal %d"):format(event.signal)
    or ("exited with status %d"):format(event.status)
end

---@param said table what a driver wrote
---@return string
local function report_in_brief(said)
  if said.error ~= nil then
    return "the error " .. values.show(values.get(said.error, "message"))
  elseif said.result ~= nil then
    return values.get(said.result, "resultType") == "input_required" and "input_required" or "a result"
  end
  return values.show(said)
end

---@param event Event
---@param bytes? string
---@return string? line nil for what is not worth a line of evidence
function TrafficLog.line(event, bytes)
  local kind, said = event.event, event.message
  if kind == "head" and bytes then
    return Message.arrow(event.from, event.upstream) .. " " .. values.clip(bytes:match("^[^\r\n]*"))
  elseif kind == "end" and event.how ~= "clean" then
    return Message.arrow(event.from, event.upstream) .. " " .. TrafficLog.ending(event.how, event.detail)
  elseif kind == "abort" and event.upstream then
    return "the gateway closed its stream from the upstream"
  elseif kind == "abort" then
    return event.unsaved and "the recording has no more of this response" or "-> the client closed the stream"
  elseif kind == "exit" then
    return (event.upstream and "the upstream " or "the process ") .. TrafficLog.exit(event)
  elseif kind == "timeout" then
    return ("nothing within %g s"):format(event.waited_ms / 1000)
  elseif kind == "command" and said.command == "ping" then
    return "mcpspar asks whether the driver still answers"
  elseif kind == "command" then
    local mode = said.mode and " in mode " .. said.mode or ""
    return "the application calls " .. (said.method or said.command) .. mode
  elseif kind == "report" then
    return "the application gets " .. report_in_brief(said)
  elseif kind == "inject" then
    return ("the script injects: %s #%d"):format(event.action, event.of)
  elseif kind == "unreachable" then
    return "the server cannot be reached: " .. values.clip(event.detail)
  elseif kind == "note" then
    return values.clip(said)
  end
end

---@param event Event
---@param bytes? string
---@return string[]
local function full_lines(event, bytes)
  local lines = {}
  if bytes and event.event ~= "data" and event.event ~= "inject" then
    local prefix = event.event == "stderr" and "stderr" or Message.arrow(event.from, event.upstream)
    for line in bytes:gmatch("[^\r\n]+") do
      lines[#lines + 1] = prefix .. " " .. values.clip(line, LONGEST_IN_FULL)
      prefix = event.event == "head" and "    " or prefix
    end
  elseif event.event == "command" or event.event == "report" then
    local direction = event.event == "command" and "to" or "from"
    lines[1] = ("%s the driver %s"):format(direction, values.show(event.message, LONGEST_IN_FULL))
  elseif event.event == "check" then
    lines[1] = (event.ok and "met " or "BROKEN ") .. event.id
  else
    lines[1] = TrafficLog.line(event)
  end
  return lines
end

---@param self TrafficLog
---@param item { evidence: fun(self: any): Evidence[] }
local function remember(self, item)
  self.recent[#self.recent + 1] = item
  if #self.recent > RECENT then
    table.remove(self.recent, 1)
  end
end

---@param event Event
---@param bytes? string
---@return { seq: integer, evidence: fun(): Evidence[] } citable
function TrafficLog.cite(event, bytes)
  return {
    seq = event.seq,
    evidence = function()
      local text = TrafficLog.line(event, bytes) or event.event
      return { { seq = event.seq, text = text, from = event.from, upstream = event.upstream } }
    end,
  }
end

local EVIDENT = {
  abort = true,
  exit = true,
  timeout = true,
  command = true,
  report = true,
  note = true,
  inject = true,
  unreachable = true,
}

---@param event Event
---@param bytes? string
function TrafficLog:event(event, bytes)
  local is_refusal = event.event == "head" and bytes and bytes:find("^HTTP/%S* [45]")
  if EVIDENT[event.event] or is_refusal or (event.event == "end" and event.how ~= "clean") then
    remember(self, TrafficLog.cite(event, bytes))
    if self.stream and not self.verbose then
      self:write(event.seq, assert(TrafficLog.line(event, bytes)))
    end
  end
  if self.verbose then
    for _, text in ipairs(full_lines(event, bytes)) do
      self:write(event.seq, text)
    end
  end
end

---@param message Message
---@param redactor Redactor
function TrafficLog:message(message, redactor)
  remember(self, message)
  if self.verbose then
    local text = values.clip(redactor:scrub(message.raw), LONGEST_IN_FULL)
    self:write(message.seq, Message.arrow(message.from, message.channel.is_upstream) .. " " .. text)
  elseif self.stream then
    self:write(message.seq, redactor:scrub(message:evidence()[1].text))
  end
end

return TrafficLog
