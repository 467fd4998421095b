local probes = require("scenarios.lib.probes")

local OF_MODERN = {
  { headers = { ["MCP-Protocol-Version"] = "2099-01-01" } },
  { headers = { ["Mcp-Method"] = "tools/list-mcpspar" } },
  { headers = { ["Mcp-Method"] = false } },
  { version = "2099-01-01" },
}
local OF_NAMED = { { headers = { ["Mcp-Name"] = "mcpspar-other" } }, { headers = { ["Mcp-Name"] = false } } }
local OF_LEGACY = { { headers = { ["MCP-Protocol-Version"] = "2099-01-01" } } }

-- A request that is turned away for a header need not have been read. One whose id comes back was.
return scenario {
  title = "A request is refused for a header, once with a number and once with a string for its id",
  since = "2025-06-18",
  transport = "http",
  added = 3,
  circumstances = false,
  checks = { "jsonrpc:response:echoes-id" },
  run = function(t)
    local is_modern, has_tried = protocol.is_modern(t.revision), {}
    probes.each(t, function(client, request)
      local bends = is_modern and (protocol.NAMED_BY[request.method] and OF_NAMED or OF_MODERN) or OF_LEGACY
      for _, bend in ipairs(not has_tried[bends] and bends or {}) do
        local by_number = client:request(request.method, request.params, bend)
        local id = "refused-" .. client.last_id
        local by_string = client:request(request.method, request.params, values.merge(bend, { id = id }))
        for call, other in pairs({ [by_number] = by_string, [by_string] = by_number }) do
          local is_alike = call.error and values.get(call.error, "code") == values.get(other.error, "code")
          if is_alike and other.response.id == other.id then
            t:check("jsonrpc:response:echoes-id", other, call)
              :equal(call.response.id, call.id, "as in the same refusal of another id, the id")
          end
        end
      end
      has_tried[bends] = true
    end)
  end,
}
