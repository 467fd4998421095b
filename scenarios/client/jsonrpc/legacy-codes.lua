local automated = require("scenarios.lib.automated")
local work = require("scenarios.lib.work")

local OWN_CODE = 4711

-- What SDKs have used these codes for, and drafts of 2026-07-28 before their codes were renumbered.
local ERRORS = {
  { code = -32000, message = "Connection closed" },
  { code = -32001, message = "Header mismatch" },
  { code = -32003, message = "Missing capability", data = { requiredCapabilities = { sampling = {} } } },
  {
    code = -32004,
    message = "Unsupported version",
    data = { supported = protocol.REVISIONS, requested = "" },
  },
}

return scenario {
  title = "Calls fail with codes from -32000 to -32019, and with an application's own code",
  checks = { "jsonrpc:code:legacy-range-opaque" },
  run = function(t)
    automated(t, "tell what the client does by itself from what its user does")
    local server = t:server({ era = "dual" })
    local connection = work.begin(t, server)
    ---@return Command called
    ---@return string[] methods what the client sent for it, and before the next call
    local function call_failing_with(code, options)
      local before = #server:methods()
      server:on("tools/call", rpc.error(code, options))
      local called = work.call(connection)
      t:arrived(server:received()[before + 1])
      return called, work.methods_used(server, before)
    end

    for _, given in ipairs(ERRORS) do
      local options = { message = given.message, data = given.data }
      local control, usual = call_failing_with(OWN_CODE, options)
      local called, methods = call_failing_with(given.code, options)

      t:check("jsonrpc:code:legacy-range-opaque", control, called)
        :equal(methods, usual, ("after %d the client sends"):format(given.code))
        :failed(called)
    end
  end,
}
