local probes = require("scenarios.lib.probes")
local routing_headers = require("harness.lua.mcp.routing_headers")

---@return false
local function omit()
  return false
end

---@param value string
---@return string
local function lengthen(value)
  return routing_headers.encode(value .. "x")
end

---@return string
local function empty()
  return ""
end

---@param value string
---@return string
local function shorten(value)
  return routing_headers.encode(value:sub(1, -2))
end

---@param value string
---@return string[]
local function repeat_with_other(value)
  return { routing_headers.encode(value), lengthen(value) }
end

---@param value string
---@return string
local function encode_other(value)
  return routing_headers.in_base64(value .. "x")
end

---@param value string
---@return string
local function change_case(value)
  local other = value:upper() ~= value and value:upper() or value:lower()
  return other ~= value and routing_headers.encode(other) or lengthen(value)
end

return scenario {
  title = "A header that routers go by is missing, or contradicts the body",
  transport = "http",
  official = { "http-header-validation" },
  added = 1,
  checks = { "http:headers:routing-mismatch-32020" },
  cases = {
    ["no-method"] = { header = "Mcp-Method", bend = omit },
    ["other-method"] = { header = "Mcp-Method", bends = { lengthen, shorten, repeat_with_other, empty } },
    ["upper-case-method"] = { header = "Mcp-Method", bend = string.upper },
    ["no-name"] = { header = "Mcp-Name", bend = omit },
    ["other-name"] = { header = "Mcp-Name", bend = lengthen },
    ["empty-name"] = { added = 2, header = "Mcp-Name", bend = empty },
    ["shortened-name"] = { added = 2, header = "Mcp-Name", bend = shorten },
    ["two-names"] = { added = 2, header = "Mcp-Name", bend = repeat_with_other },
    ["other-encoded-name"] = { added = 2, header = "Mcp-Name", bend = encode_other },
    ["other-case-name"] = { added = 3, header = "Mcp-Name", bend = change_case },
    ["encoded-method"] = { added = 2, header = "Mcp-Method", bend = routing_headers.in_base64 },
  },
  run = function(t, case)
    local has_probed, bend_of = false, probes.in_turn(t, case.bends or { case.bend })
    probes.each(t, function(client, request)
      local value = case.header == "Mcp-Method" and request.method
        or values.get(request.params, protocol.NAMED_BY[request.method])
      if value then
        has_probed = true
        client:request(request.method, request.params, { headers = { [case.header] = bend_of()(value) } })
      end
    end)
    if not has_probed then
      t:skip("needs a resource, a prompt or a fixture tool, for a request with Mcp-Name")
    end
  end,
}
