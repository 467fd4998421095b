-- The circumstances that a fault of the reference client can be confined to, as the client itself sees them.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local json = require("native.json")
local values = require("harness.lua.core.values")
local wrap = require("peers.reference.mutations").wrap

---What a connection has seen when its application makes a request.
---@class ClientHistory
---@field calls Call[]
---@field made table<string, integer> how often each request has been made
---@field latest? string the one that is being made
---@field others integer connections that are open
---@field attempt? table the params of what is being sent for it

---@param test fun(call: Call): any
---@return fun(history: ClientHistory): boolean
local function after(test)
  return function(history)
    return values.filter(history.calls, test)[1] ~= nil
  end
end

---@param call Call
---@return boolean
local function is_subscription(call)
  return call.sent.method == "subscriptions/listen"
end

---@type table<string, Gate>
local BY_NAME = {
  always = {
    is_control = true,
    holds = function(history)
      return history.latest
    end,
  },
  sending = {
    is_control = true,
    holds = function(history)
      return history.attempt
    end,
  },
  ["second-time"] = {
    holds = function(history)
      return (history.made[history.latest] or 0) > 1
    end,
  },
  ["after-error"] = {
    holds = after(function(call)
      return call.error
    end),
  },
  ["after-cancellation"] = {
    holds = after(function(call)
      return call.aborted and not is_subscription(call)
    end),
  },
  subscribed = {
    era = "modern",
    holds = after(function(call)
      return is_subscription(call) and not call:is_over()
    end),
  },
  overlapping = {
    holds = after(function(call)
      return not is_subscription(call) and not call:is_over()
    end),
  },
  ["second-client"] = {
    holds = function(history)
      return history.others > 0
    end,
  },
  streamed = {
    transport = "http",
    holds = after(function(call)
      return call.response and call.channel.server.media_type == "text/event-stream"
    end),
  },
  retry = {
    era = "modern",
    control = "sending",
    holds = function(history)
      return history.attempt and (history.attempt.requestState or history.attempt.inputResponses)
    end,
  },
}

---@param gate Gate
---@param set_open fun(is_open: any)
local function install(gate, set_open)
  ---@type table<Client, ClientHistory>, table<Client, boolean>
  local histories, states = {}, {}
  local function decide(client, attempt)
    local history = histories[client]
    history.others, history.attempt = 0, attempt
    for other in pairs(histories) do
      history.others = history.others + (other ~= client and 1 or 0)
    end
    states[client] = gate.holds(history)
    set_open(states[client])
  end
  wrap(Application, "request", function(request, application, command)
    local history = histories[application.client] or { calls = {}, made = {} }
    histories[application.client], history.latest =
      history, json.encode({ command.method, command.params.name or command.params.uri })
    history.made[history.latest] = (history.made[history.latest] or 0) + 1
    decide(application.client)
    return request(application, command)
  end)
  wrap(Client, "send", function(send, client, method, params, bend)
    histories[client] = histories[client] or { calls = {}, made = {} }
    if gate.control or gate == BY_NAME.sending then
      decide(client, params or {})
    elseif method == "subscriptions/listen" then
      histories[client].latest = method
      histories[client].made[method] = (histories[client].made[method] or 0) + 1
      decide(client)
    end
    local call = send(client, method, params, bend)
    table.insert(histories[client].calls, call)
    return call
  end)
  wrap(Application, "open", function(open, application, ...)
    open(application, ...)
    wrap(application.client, "receive", function(receive, client, message)
      set_open(states[client])
      return receive(client, message)
    end)
  end)
  wrap(Client, "close", function(close, client)
    set_open(states[client])
    close(client)
    histories[client] = nil
  end)
end

local OPENING = {}
for topic in ("handshake negotiation eras http-sse recovery"):gmatch("%S+") do
  OPENING["client/" .. topic] = true
end
for topic in ("discovery grants registration requests tokens"):gmatch("%S+") do
  OPENING["client/auth-" .. topic] = true
end

---@type Gates
return { BY_NAME = BY_NAME, OPENING = OPENING, install = install }
