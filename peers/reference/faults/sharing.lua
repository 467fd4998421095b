-- Makes replicas of the reference server share what they know, through a file that each adds lines to.
local Server = require("peers.server")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local input_flow = require("peers.server.input_flow")
local json = require("native.json")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")
local wrap = require("peers.reference.mutations").wrap

local POLL_MS = 20

---@class Sharing
---@field number integer of this process, in the order of their starts
local sharing = {}

---@return file*
local function open()
  return assert(io.open(assert(os.getenv("MCPSPAR_SHARED_FILE"), "MCPSPAR_SHARED_FILE is not set"), "a+"))
end

---@param kind string
---@param key any
---@param value any
function sharing.put(kind, key, value)
  local file <close> = open()
  file:write(json.encode({ kind = kind, key = key, value = value, by = sharing.number }) .. "\n")
end

---@param kind string
---@param key? any
---@return table[] entries oldest first
function sharing.get(kind, key)
  local file <close> = open()
  local entries = {}
  for line in file:lines() do
    local entry = values.object(json.decode(line))
    entries[#entries + 1] = entry.kind == kind and (key == nil or entry.key == key) and entry or nil
  end
  return entries
end

---@alias EntryFilter fun(entry: table): boolean whether this process gets to see it

---@param sees EntryFilter
local function share_input_rounds(sees)
  edits.server_sends(function(message, call)
    local state = values.get(message.result, "requestState")
    if state then
      sharing.put("state", state, call.server.state[input_flow][state])
    end
  end)()
  wrap(input_flow, "redeem", function(original, call, script)
    local state = tostring(call.params.requestState)
    local entries = values.filter(sharing.get("state", state), sees)
    call.server.state[input_flow] = call.server.state[input_flow] or {}
    local issued = call.server.state[input_flow]
    issued[state] = entries[1] and entries[#entries].value or issued[state]
    local round = original(call, script)
    if round and issued[state].is_spent then
      sharing.put("state", state, issued[state])
    end
    return round
  end)
end

---@param sees EntryFilter
local function share_tasks(sees)
  edits.server_sends(function(message, call)
    local id = values.get(message.result, "taskId")
    if id and call.modern and call.method ~= "tasks/get" then
      sharing.put("task", id, values.merge(message.result, { resultType = "complete" }))
    end
  end)()
  serving.method("tasks/get", function(usual, call)
    local entry = values.filter(sharing.get("task", tostring(call.params.taskId)), sees)[1]
    if entry and entry.by ~= sharing.number then
      return call:result(entry.value)
    end
    usual(call)
  end)()
end

---@param sees EntryFilter
local function share_changes(sees)
  local publish = Server.publish
  wrap(Server, "publish", function(original, server, method, params)
    sharing.put("change", method, params)
    original(server, method, params)
  end)
  wrap(Server, "listen", function(original, server, port)
    original(server, port)
    coroutines.spawn(function()
      local told = #sharing.get("change")
      while true do
        coroutines.pause(POLL_MS)
        local entries = sharing.get("change")
        for i = told + 1, #entries do
          if entries[i].by ~= sharing.number and sees(entries[i]) then
            publish(server, entries[i].key, entries[i].value)
          end
        end
        told = #entries
      end
    end)
  end)
end

---@param limits? table<"state"|"task"|"change", EntryFilter> by default, it sees all
function sharing.apply(limits)
  sharing.number = #sharing.get("start") + 1
  sharing.put("start")
  local function sees(entry)
    local limit = values.get(limits, entry.kind)
    return not limit or limit(entry)
  end
  share_input_rounds(sees)
  share_tasks(sees)
  share_changes(sees)
end

return sharing
