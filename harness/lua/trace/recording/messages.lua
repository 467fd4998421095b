-- Plays the messages of a log or an export as traffic on stdio.
local json = require("native.json")
local sender = require("harness.lua.trace.recording.sender")
local values = require("harness.lua.core.values")

---One process of a server.
---@class LoggedProcess
---@field channel integer
---@field asked Asked
---@field greeting? table its initialize
---@field is_initialized? boolean

---A log goes on over restarts, and ids begin anew with each. Where every line is from the wire, only a
---whole handshake that comes again with the same id is taken for one.
---@param process LoggedProcess
---@param entry LogEntry
---@return boolean?
local function is_restart(process, entry)
  local earlier = entry.message.method == "initialize" and process.greeting
  local is_repeated = earlier and process.is_initialized and earlier.id == entry.message.id
  return entry.is_restart or is_repeated or (earlier and entry.server ~= nil) or nil
end

---@param entries fun(): LogEntry?
---@param take EventSink
---@param is_unordered? boolean the order between the two sides is a guess
return function(entries, take, is_unordered)
  local processes, opened = {}, 0
  for entry in entries do
    local message, process = entry.message, processes[entry.server or ""]
    if not process or is_restart(process, entry) then
      opened = opened + 1
      process = { channel = opened, asked = sender.nothing_asked() }
      processes[entry.server or ""] = process
      take({
        event = "open",
        seq = 0,
        channel = opened,
        transport = "stdio",
        partial = true,
        unordered = is_unordered,
      })
    end
    process.greeting = message.method == "initialize" and message or process.greeting
    process.is_initialized = process.is_initialized or message.method == "notifications/initialized"
    local from = sender.infer(message, process.asked, entry.from)
    -- The line's number serves as the event's, so that evidence points into the file.
    local event = { event = "data", seq = entry.seq, channel = process.channel, from = from }
    if not entry.is_lost then
      take(event, entry.text .. "\n")
    else
      take({
        event = "lost",
        seq = entry.seq,
        channel = process.channel,
        from = from,
        id = message.id,
        method = message.method,
      })
      if message.id ~= nil and message.method and message.method ~= "initialize" then
        -- This much of a request is enough to judge its response.
        event.deliberate, event.unsaved = true, true
        local params = { _meta = values.get(message, "params", "_meta") }
        take(
          event,
          json.encode({ jsonrpc = "2.0", id = message.id, method = message.method, params = params }) .. "\n"
        )
      end
    end
  end
end
