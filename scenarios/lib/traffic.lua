-- For scenarios that are about how a server reads messages, whatever they ask for.
local probes = require("scenarios.lib.probes")
local values = require("harness.lua.core.values")

local traffic = {}

---How long to wait for what a healthy peer does at once, or need not do at all.
local GRACE_MS = 2000

---@param t Context
---@return number
function traffic.grace_ms(t)
  return math.min(t.timeout_ms, t:scaled(GRACE_MS))
end

---@param client Client
---@param params? table
---@return table message the simplest request, with the client's next id, for the caller to send
function traffic.simplest_message(client, params)
  local method = probes.simplest_method(client.revision)
  client.last_id = client.last_id + 1
  return {
    jsonrpc = "2.0",
    id = client.last_id,
    method = method,
    params = client:stamp(method, params or {}, {}),
  }
end

---@class Provoked
---@field call Call
---@field replies Message[] the responses that it drew, whatever their ids
---@field follow_up Call the simplest request that was made afterwards

---Sends what may draw no reply. On a shared stream, two round trips after it show that none is coming.
---@param t Context
---@param client Client
---@param message table
---@param bend? Bend
---@return Provoked
function traffic.provoke(t, client, message, bend)
  local responses, receive = {}, client.receive
  function client.receive(_, received)
    local is_response = received.kind == "result" or received.kind == "error"
    local is_background = values.get(client.calls[received.request], "is_background")
    responses[#responses + 1] = is_response and not is_background and received or nil
    receive(client, received)
  end
  local call = client:transmit(message, bend)
  if call.channel.transport == "http" then
    -- On HTTP+SSE only the exchange ends, and the call may wait on the stream for ever.
    t:wait(function()
      return call.ended or call.response or call.status and call.channel.server.ended
    end)
  end
  local first = probes.follow_up(client)
  local second = first.response and (client.sse or not client.url) and probes.follow_up(client) or first
  client.receive = receive

  local replies = {}
  for _, response in ipairs(responses) do
    replies[#replies + 1] = response.id ~= first.id and response.id ~= second.id and response or nil
  end
  return { call = call, replies = replies, follow_up = second }
end

return traffic
