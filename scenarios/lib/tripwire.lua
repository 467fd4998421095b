-- A port on loopback that the subject is told of, and has no business connecting to.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")

---@class Tripwire
---@field address string its host and port
---@field connections integer

local tripwire = {}

---@param t Context
---@return Tripwire
function tripwire.lay(t)
  local listener, port = assert(event_loop.listen(0, true))
  local wire = { address = "127.0.0.1:" .. port, connections = 0 }
  coroutines.watch(listener, function(accepted)
    wire.connections = wire.connections + 1
    t:note("something connected to " .. wire.address)
    coroutines.close(accepted.number)
  end)
  return wire
end

---@param check Check
---@param wire Tripwire
---@return Check
function tripwire.untouched(check, wire)
  return check:that(
    wire.connections == 0,
    "no connection to " .. wire.address,
    wire.connections .. " connection(s)"
  )
end

return tripwire
