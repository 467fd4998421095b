-- Tools whose arguments are mirrored in headers, and the strict server's check of those headers.
local builders = require("peers.server.builders")
local mirroring = require("harness.lua.mcp.mirroring")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local feature = {}

---@param properties table
---@return Fixture
local function echoing(properties)
  return builders.tool(function(call)
    call:result(builders.tool_result(values.show(call.params.arguments)))
  end, { inputSchema = { type = "object", properties = properties } })
end

feature.tools = {
  test_x_mcp_header = echoing({ region = mirroring.property("string", "Region") }),
  test_x_mcp_header_types = echoing({
    count = mirroring.property("integer", "Count"),
    urgent = mirroring.property("boolean", "Urgent"),
    place = { type = "object", properties = { zone = mirroring.property("string", "Zone") } },
  }),
}

---@param call ServerCall
---@return string? name of a header that is wrong or missing
function feature.wrong_header(call)
  if mirroring.has_invalid_characters(call.headers["mcp-name"] or "") then
    return "Mcp-Name"
  end
  local tool = call.method == "tools/call" and call.server.tools[call.params.name]
  for _, mirror in ipairs(mirroring.mirrors(tool and tool.listed, call.params.arguments)) do
    if not mirroring.agrees(mirror, call.headers[mirror.header:lower()]) then
      return mirror.header
    end
  end
end

---@param call ServerCall
function feature.intercept(call)
  local name = call.server.strict and call.modern and call.http and feature.wrong_header(call)
  if name then
    call:error(protocol.HEADER_MISMATCH, { message = name .. " disagrees with the body" })
  end
end

return feature
