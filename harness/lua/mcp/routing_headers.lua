-- The HTTP headers that repeat a part of a modern request's body, and how their values are encoded.
local host = require("native.host")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local routing_headers = {}

---@param value string
---@return string header the Base64 form, whether the value needs it or not
function routing_headers.in_base64(value)
  return "=?base64?" .. host.base64(value) .. "?="
end

---@param header string
---@return string? encoded what lies between the markers of the Base64 form
local function unwrap(header)
  return #header >= 11 and header:sub(1, 9) == "=?base64?" and header:sub(-2) == "?=" and header:sub(10, -3)
    or nil
end

---@param value string
---@return string header
function routing_headers.encode(value)
  local is_plain = not value:find("[^ -~]")
    and not value:find("^ ")
    and value:sub(-1) ~= " "
    and not unwrap(value)
  return is_plain and value or routing_headers.in_base64(value)
end

---@param header? string
---@return string?
function routing_headers.decode(header)
  local encoded = header and unwrap(header)
  if encoded then
    return host.unbase64(encoded)
  end
  return header
end

---@param headers table<string, string>
---@return boolean whether one of MCP's has the Base64 form
function routing_headers.has_encoded(headers)
  for name, header in pairs(headers) do
    if (name == "mcp-name" or name:find("^mcp%-param%-")) and unwrap(header) then
      return true
    end
  end
  return false
end

---@param request Message|ServerCall
---@return table<string, any> expected the headers that the body calls for, by lower-case name
function routing_headers.expected(request)
  return {
    ["mcp-protocol-version"] = request.meta[protocol.META.protocol_version],
    ["mcp-method"] = request.method,
    ["mcp-name"] = request.params[protocol.ROUTED_BY[request.method]],
  }
end

---@param request Message|ServerCall
---@return string? name of a header that disagrees with the body
function routing_headers.first_wrong(request)
  local expected = routing_headers.expected(request)
  for _, name in ipairs(values.keys(expected)) do
    local header = request.headers[name]
    if (name == "mcp-name" and routing_headers.decode(header) or header) ~= expected[name] then
      return name
    end
  end
end

return routing_headers
