local automated = require("scenarios.lib.automated")
local work = require("scenarios.lib.work")

local IDENTITIES = {
  { name = "mcp-servers/everything", version = "2.0.0" },
  { name = "\u{9CE5} / bird", version = "" },
}

return scenario {
  title = "The server gives other names for itself, or none",
  checks = { "lifecycle:envelope:ignores-identity" },
  run = function(t)
    automated(t, "do the same work each time")
    ---@param identity? table
    ---@return Command called
    ---@return string[] methods
    local function work_with(identity)
      local server = t:server()
      server.info = identity
      server:on("*", rpc.deliberate())
      local connection = t.subject:connect(server)
      connection:request("tools/list")
      return work.call(connection), work.methods_used(server)
    end
    local control, usual = work_with({ name = "mcpspar-server", version = "1.0.0" })
    t:control(control)

    -- The place past the last identity stands for none.
    for i = 1, #IDENTITIES + 1 do
      local called, methods = work_with(IDENTITIES[i])
      t:check("lifecycle:envelope:ignores-identity", control)
        :succeeded(called)
        :equal(methods, usual, "the methods sent")
    end
  end,
}
