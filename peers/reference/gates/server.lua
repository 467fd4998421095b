-- The circumstances that a fault of the reference server can be confined to, as the server itself sees them.
local Server = require("peers.server")
local ServerCall = require("peers.server.call")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")
local wrap = require("peers.reference.mutations").wrap

---What a session or a process has seen before a call.
---@class ServerHistory
---@field calls ServerCall[]
---@field errors table<ServerCall, true>

---@param test fun(earlier: ServerCall, call: ServerCall, history: ServerHistory): any
---@return fun(call: ServerCall, history: ServerHistory): boolean
local function after(test)
  return function(call, history)
    return values.filter(history.calls, function(earlier)
      return test(earlier, call, history)
    end)[1] ~= nil
  end
end

---@param call ServerCall
---@return string
local function gist(call)
  return json.encode({ call.method or "", call.params[protocol.NAMED_BY[call.method]] or "" })
end

---@param call ServerCall
---@return boolean
local function is_subscription(call)
  return call.method == "subscriptions/listen" or call.method == "GET" and call.http.begun == true
end

---@param method string
---@return fun(call: ServerCall): boolean
local function is(method)
  return function(call)
    return call.method == method
  end
end

---@type table<string, Gate>
local BY_NAME = {
  always = {
    is_control = true,
    holds = function()
      return true
    end,
  },
  listing = { is_control = true, holds = is("tools/list") },
  reading = { is_control = true, holds = is("resources/read") },
  ["second-time"] = {
    holds = after(function(earlier, call)
      return gist(earlier) == gist(call)
    end),
  },
  ["kept-alive"] = {
    transport = "http",
    holds = function(call, history)
      return after(function(earlier)
        return call.http and earlier.http and earlier.http.connection == call.http.connection
      end)(call, history)
    end,
  },
  ["after-error"] = {
    holds = after(function(earlier, _, history)
      return history.errors[earlier]
    end),
  },
  ["just-after-error"] = {
    holds = function(_, history)
      local requests = values.filter(history.calls, function(earlier)
        return earlier.id ~= nil
      end)
      return history.errors[requests[#requests]]
    end,
  },
  ["after-cancellation"] = {
    holds = after(function(earlier)
      return earlier.id ~= nil and earlier.message.cancelled
    end),
  },
  subscribed = {
    holds = after(function(earlier)
      return is_subscription(earlier) and earlier:is_open()
    end),
  },
  overlapping = {
    holds = after(function(earlier)
      return earlier.id ~= nil and not is_subscription(earlier) and earlier:is_open()
    end),
  },
  ["second-client"] = {
    transport = "http",
    holds = function(call, history)
      local identity = protocol.META.client_info
      local sessions = 0
      for _ in pairs(call.server.sessions) do
        sessions = sessions + 1
      end
      return not call.modern and sessions > 1
        or after(function(earlier)
          return earlier.meta[identity] and not values.same(earlier.meta[identity], call.meta[identity])
        end)(call, history)
    end,
  },
  ["with-progress"] = {
    holds = function(call)
      return call.meta.progressToken ~= nil
    end,
  },
  ["later-page"] = {
    control = "listing",
    holds = function(call)
      return call.method == "tools/list" and call.params.cursor
    end,
  },
  templated = {
    control = "reading",
    holds = function(call)
      return call.method == "resources/read" and not call.server.resources[call.params.uri]
    end,
  },
}

---@param gate Gate
---@param set_open fun(is_open: any)
local function install(gate, set_open)
  local histories, errors = {}, {}
  wrap(ServerCall, "send", function(send, call, message, ...)
    errors[call] = errors[call] or message.error ~= nil or nil
    return send(call, message, ...)
  end)
  wrap(Server, "dispatch", function(dispatch, server, calls)
    for _, call in ipairs(calls) do
      local scope = call:session() or call.stdio or server
      histories[scope] = histories[scope] or { calls = {}, errors = errors }
      histories[server] = histories[server] or { calls = {}, errors = errors }
      -- A client's answer belongs to the request that asked for it.
      if call.method then
        set_open(gate.holds(call, histories[scope]))
        table.insert(histories[scope].calls, call)
        -- A request outside any session has the whole server's history.
        table.insert(scope ~= server and histories[server].calls or {}, call)
      end
    end
    return dispatch(server, calls)
  end)
end

---@type Gates
return {
  BY_NAME = BY_NAME,
  OPENING = { ["server/handshake"] = true, ["server/eras"] = true, ["server/http-sse"] = true },
  install = install,
}
