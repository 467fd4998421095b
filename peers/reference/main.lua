-- The reference peers as processes of their own, so that selftest judges them as it would any
-- subject. The arguments are the role, a mutation's name or "", and for an HTTP server its port and,
-- to protect it, the URL of an issuer. The role "host" is the client with no driver; see peers/reference/host.lua.
-- The role "gateway" takes its upstream before the port.
local Protection = require("peers.reference.oauth.protection")
local Recorder = require("harness.lua.trace.recorder")
local Server = require("peers.server")
local coroutines = require("harness.lua.core.coroutines")
local driver = require("peers.reference.driver")
local gates = require("peers.reference.gates")
local mutations = require("peers.reference.mutations")
local protocol = require("harness.lua.mcp.protocol")
local stdio = require("peers.server.stdio")

---@param port? integer
---@param issuer? string
local function serve(port, issuer)
  local server =
    Server.new(Recorder.new({ revision = protocol.MODERN, endless = true }), { era = "dual", strict = true })
  -- Such a request is refused, and the server goes on.
  server.recorder.decoder.on_unreadable = function() end
  local pipe
  if port then
    server:listen(port)
  else
    pipe = stdio.serve_own_streams(server)
  end
  if issuer then
    Protection.apply(server, issuer)
  end
  coroutines.wait(function()
    return pipe and pipe.closed
  end)
end

---@param arguments string[]
---@return table
return function(arguments)
  local role, mutation, port, issuer = table.unpack(arguments)
  if mutation and mutation ~= "" then
    mutations.apply(mutation, role == "host" and "client" or role, gates.apply)
  end
  local ok, failure = coroutines.run(role == "client" and driver.run or function()
    if role == "host" then
      return require("peers.reference.host")(table.unpack(arguments, 3))
    elseif role == "gateway" then
      return require("peers.reference.gateway").run(table.unpack(arguments, 3))
    end
    serve(port and math.tointeger(port), issuer)
  end)
  return { error = not ok and failure.message or nil }
end
