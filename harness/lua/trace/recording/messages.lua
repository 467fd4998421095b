-- Reads plain JSON Lines of messages, and works out who sent each.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@param method any
---@return Role
local function sender_of(method)
  local is_servers = protocol.INPUT_CAPABILITY[method]
    or protocol.FILTER_MEMBER[method]
    or values.has({ protocol.ACKNOWLEDGED, "notifications/progress", "notifications/message" }, method)
  return is_servers and "server" or "client"
end

---@param message table
---@param asked table<any, true> the ids of the server's requests that await an answer
---@return Role
local function infer_sender(message, asked)
  local id = message.id
  if message.method == nil then
    local answers_server = id ~= nil and asked[id]
    asked[id or json.null] = nil
    return answers_server and "client" or "server"
  end
  local from = sender_of(message.method)
  if id ~= nil and from == "server" then
    asked[id] = true
  end
  return from
end

---@param file LineFile
---@param first string
---@param begin fun(start: Start): EventSink
return function(file, first, begin)
  local take = begin({ scenario = file.path, role = "both", transport = "stdio" })
  local asked = {}
  take({ event = "open", seq = 0, channel = 1, transport = "stdio", partial = true })
  for value, line in file:values(first) do
    local from = values.get(value, "from")
    local is_wrapped = (from == "client" or from == "server") and value.message ~= nil
    -- A batch has the sender of its first message.
    local message = values.object(values.array(value)[1] or value)
    if not is_wrapped and (message.jsonrpc or message.method or message.result or message.error) == nil then
      file:refuse("not a JSON-RPC message: " .. values.show(value, 60))
    end
    local text = is_wrapped and json.encode(value.message) or assert(line):gsub("\r?\n", "")
    -- The line's number serves as the event's, so that evidence points into the file.
    take({
      event = "data",
      seq = file.number,
      channel = 1,
      from = is_wrapped and from or infer_sender(message, asked),
    }, text .. "\n")
  end
end
