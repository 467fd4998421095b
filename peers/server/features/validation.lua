-- The strict server refuses a request that is JSON, but not JSON-RPC as MCP has it.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local validity = require("harness.lua.mcp.validity")

---@type Feature
return {
  intercept = function(call)
    if call.server.strict and validity.is_malformed(call.message) then
      call:error(
        protocol.INVALID_REQUEST,
        { status = 400, id = not validity.is_id(call.id) and json.null or nil }
      )
    end
  end,
}
