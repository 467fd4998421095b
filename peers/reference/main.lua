-- The reference peers as processes of their own, so that selftest judges them as it would any
-- subject. The arguments are the role, an overlay's name or "", and for an HTTP server its port and,
-- to protect it, the URL of an issuer.
local Protection = require("peers.reference.oauth.protection")
local Server = require("peers.server")
local Tape = require("harness.runtime.tape")
local driver = require("peers.reference.driver")
local overlays = require("peers.reference.overlays")
local protocol = require("peers.protocol")
local stdio = require("peers.server.stdio")
local tasks = require("harness.runtime.tasks")

---@param port? integer
---@param issuer? string
local function serve(port, issuer)
  local server =
    Server.new(Tape.new({ revision = protocol.MODERN, endless = true }), { era = "dual", strict = true })
  local pipe
  if port then
    server:listen(port)
  else
    pipe = stdio.serve_own_streams(server)
  end
  if issuer then
    Protection.apply(server, issuer)
  end
  tasks.wait(function()
    return pipe and pipe.closed
  end)
end

---@param arguments string[]
---@return table
return function(arguments)
  local role, overlay, port, issuer = table.unpack(arguments)
  if overlay and overlay ~= "" then
    overlays.apply(overlay, role)
  end
  local ok, failure = tasks.run(role == "client" and driver.run or function()
    serve(port and math.tointeger(port), issuer)
  end)
  return { error = not ok and failure.message or nil }
end
