local automated = require("scenarios.lib.automated")
local work = require("scenarios.lib.work")

local OWN_CODE, SETTLING_MS = 4711, 150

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
    ---@param settling_ms? number
    ---@return Command called
    ---@return string[] methods what the client sent for it, and before the next call
    local function call_failing_with(code, options, settling_ms)
      local before = #server:methods()
      server:on("tools/call", rpc.error(code, options))
      local called = work.call(connection)
      t:arrived(server:received()[before + 1])
      if settling_ms then
        t:pause(settling_ms)
      end
      return called, work.methods_used(server, before)
    end

    for _, given in ipairs(ERRORS) do
      local options = { message = given.message, data = given.data }
      local control, usual = call_failing_with(OWN_CODE, options)
      local called, methods = call_failing_with(given.code, options)
      -- What a client does in the background after any error may have been counted for the next call.
      if not values.same(methods, usual) then
        local ms = t:scaled(SETTLING_MS)
        t:pause(ms)
        control, usual = call_failing_with(OWN_CODE, options, ms)
        called, methods = call_failing_with(given.code, options, ms)
      end

      t:check("jsonrpc:code:legacy-range-opaque", control, called)
        :equal(methods, usual, ("after %d the client sends"):format(given.code))
        :failed(called)
    end
  end,
}
