-- The server that the scenarios put behind a gateway, and what it offers.
local builders = require("peers.server.builders")
local values = require("harness.lua.core.values")

local upstream = {}

upstream.TOOL, upstream.PROMPT, upstream.RESOURCE = "relay_tool", "relay_prompt", "test://relay/resource"
upstream.DONE = builders.tool_result("done")

---Its description tells it from the others, whatever the gateway calls it.
---@param name string
---@param listed? table more of its definition
---@return Fixture
function upstream.tool(name, listed)
  local usual = { description = "The upstream calls this " .. name .. ".", inputSchema = { type = "object" } }
  return builders.tool(builders.always(upstream.DONE), values.merge(usual, listed))
end

---A server with one tool, one prompt and one resource.
---@param t GatewayContext
---@param case { is_across?: boolean, needs?: string[] }
---@param options? ServerOptions
---@return Server
function upstream.server(t, case, options)
  local prompt = { description = "The upstream's prompt.", arguments = { { name = "topic" } } }
  local resource = { name = "relay_resource", uri = upstream.RESOURCE, mimeType = "text/plain" }
  return t:server(values.merge({
    era = case.is_across and t:upstream_era(true) or nil,
    tools = { [upstream.TOOL] = upstream.tool(upstream.TOOL) },
    prompts = {
      [upstream.PROMPT] = { listed = prompt, serve = builders.always(builders.prompt_result("asked")) },
    },
    resources = {
      [upstream.RESOURCE] = {
        listed = resource,
        serve = builders.always({ contents = { { uri = upstream.RESOURCE, text = "read" } } }),
      },
    },
    templates = {},
  }, options))
end

return upstream
