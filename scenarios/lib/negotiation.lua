-- For scenarios about how a client opens. Some clients probe when they connect and some on first
-- use, so these look at the two together.
local values = require("harness.lua.core.values")

local negotiation = {}

---Selects every request of the modern era, whichever the client probes with.
---@param call ServerCall
---@return boolean
function negotiation.modern(call)
  return call.modern and call.id ~= nil
end

---Connects in auto mode and makes one request.
---@param t Context
---@param server Server
---@param probe_timeout_ms? number
---@return Command outcome the first failure, or the request's success
function negotiation.first_use(t, server, probe_timeout_ms)
  local connection = t.subject:connect(server, { mode = "auto", probe_timeout_ms = probe_timeout_ms })
  local outcome = connection:request("tools/list")
  if values.get(server:received("initialize"), 1, "message", "response", "result") and outcome.ok then
    server:await("notifications/initialized")
  end
  -- Whatever the client still had in mind is on the wire once it has closed.
  connection:close()
  return outcome
end

---Ends the scenario unless the client can use a well-behaved server, so that an error which it gives
---afterwards means something. A person who came for the edge case is spared this.
---@param t Context
function negotiation.control(t)
  if not t.by_hand then
    t:control(negotiation.first_use(t, t:server()))
  end
end

---Ends the scenario unless the client made a modern request, which is what the server was to bend.
---@param t Context
---@param server Server
---@return ServerCall probe
function negotiation.probe(t, server)
  return server:received(negotiation.modern)[1]
    or t:skip("needs a client that tries a modern request first; this one sent none")
end

---@param server Server
---@return string[] methods from the first modern request on
function negotiation.since_probe(server)
  local methods, has_probed = {}, false
  for _, call in ipairs(server:received()) do
    has_probed = has_probed or negotiation.modern(call)
    methods[#methods + 1] = has_probed and call.method or nil
  end
  return methods
end

return negotiation
