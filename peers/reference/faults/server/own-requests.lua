-- A server that legally makes a request of its own accord, which a scenario may take for a fixture's.
local edits = require("peers.reference.faults.edits")
local inputs = require("harness.lua.mcp.inputs")
local input_flow = require("peers.server.input_flow")
local protocol = require("harness.lua.mcp.protocol")

return {
  {
    name = "asks for the roots before anything else",
    scenario = "server/input",
    revision = protocol.LEGACY,
    transport = "stdio",
    apply = edits.wrapping(input_flow, "lacking", function(original, call, requests)
      if not original(call, { roots = inputs.LIST_ROOTS }) then
        call:ask(inputs.ROOTS)
      end
      return original(call, requests)
    end),
  },
}
