local automated = require("scenarios.lib.automated")
local mirroring = require("harness.lua.mcp.mirroring")
local work = require("scenarios.lib.work")

local TOOL = "test_x_mcp_header"

return scenario {
  title = "A tool's header has changed since it was listed, and the call is refused with -32020",
  transport = "http",
  checks = { "http:params:relists-on-mismatch" },
  run = function(t)
    automated(t, "tell what the client does by itself from what its user does")
    local server = t:server()
    local connection = work.begin(t, server)
    local renamed = { type = "object", properties = { region = mirroring.property("string", "Area") } }
    server:on("tools/call", function(call)
      server.tools[TOOL] = values.merge(server.tools[TOOL], { listed = { inputSchema = renamed } })
      -- A program that picks its own arguments may have none to put in the header.
      local is_bare_retry = values.get(call.params.arguments, "region") == nil
        and server:received("tools/call")[2]
      if call.headers["mcp-param-area"] or is_bare_retry then
        return call:default()
      end
      call:error(protocol.HEADER_MISMATCH, { message = "Mcp-Param-Area is missing" })
    end)

    local called = work.call(connection, TOOL, { region = "west" })

    t:check("http:params:relists-on-mismatch", t:arrived(server:received("tools/call")[1]))
      :in_order(server:methods(), { "tools/call", "tools/list", "tools/call" })
      :succeeded(called)
  end,
}
