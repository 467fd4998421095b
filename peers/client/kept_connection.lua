-- One HTTP connection that the scripted client keeps alive. It carries a request whenever it is idle, and
-- a request that finds it busy gets a connection of its own.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")

-- A response's stream ends a moment after the response.
local ENDING_MS = 50
-- A server that takes one connection at a time answers no other until this one is closed.
local BLOCKING_MS = 250

---@class KeptConnection
---@field handle? integer
---@field call? Call the one that it carries
local KeptConnection = {}
KeptConnection.__index = KeptConnection

---@return KeptConnection
function KeptConnection.new()
  return setmetatable({}, KeptConnection)
end

---Lets an exchange that has had its response end, so that the next request finds the connection idle.
function KeptConnection:await_idle()
  coroutines.wait(function()
    return not (self.call and self.call:is_over())
  end, coroutines.scaled(ENDING_MS))
end

---@param call Call
---@return integer? handle nil if the connection is busy
function KeptConnection:take(call)
  if self.call then
    return nil
  end
  self.call, self.handle = call, self.handle or event_loop.keep_connection()
  return self.handle
end

---@param call Call whose exchange is over
function KeptConnection:release(call)
  self.call = self.call ~= call and self.call or nil
end

---@param call Call one that went on another connection, and may have to wait for this one to close
function KeptConnection:give_way_to(call)
  coroutines.spawn(function()
    local function is_served()
      return call.status or call:is_over()
    end
    if not coroutines.wait(is_served, coroutines.scaled(BLOCKING_MS)) then
      self:close()
    end
  end)
end

---An exchange that is under way goes on, and a later one makes the connection anew.
function KeptConnection:close()
  if self.handle then
    coroutines.close(self.handle)
    self.handle = nil
  end
end

return KeptConnection
