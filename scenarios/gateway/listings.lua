local gateways = require("scenarios.lib.gateways")
local listings = require("harness.lua.mcp.listings")

local CURSOR = "page 2+/=="
local SCHEMA = {
  type = "object",
  properties = {
    count = { type = "integer", minimum = 1, description = "How many." },
    size = { type = "string", enum = { "small", "large" }, default = "small" },
  },
  required = { "count" },
  additionalProperties = false,
}
local TEMPLATE = "test://relay/template/{id}"

---Puts all but the first entry of each listing on a second page.
---@param server Server
local function page(server)
  for _, listing in ipairs(listings.ALL) do
    server:on(listing.method, function(call)
      local offered, entries = server[listing.member] or server.templates, json.array()
      local is_second = call.params.cursor == CURSOR
      for place, name in ipairs(values.keys(offered)) do
        entries[#entries + 1] = (place > 1) == is_second
            and values.merge({ name = name }, offered[name].listed)
          or nil
      end
      call:result({ [listing.member] = entries, nextCursor = not is_second and CURSOR or nil })
    end)
  end
end

return scenario {
  title = "The upstream lists what it has on two pages",
  since = "2024-11-05",
  added = 3,
  cases = gateways.ERAS,
  checks = { "gateway:listing:unchanged", "gateway:members:unknown-kept", "gateway:meta:unchanged" },
  ---@param t GatewayContext
  run = function(t, case)
    local server = gateways.server(t, case)
    local is_recent = protocol.is_between(t.revision, "2025-06-18")
    local full = is_recent
      and {
        title = "Two",
        outputSchema = SCHEMA,
        annotations = { readOnlyHint = true, openWorldHint = false },
      }
    local definitions = {
      { "gateway:listing:unchanged", "second_tool", values.merge({ inputSchema = SCHEMA }, full or nil) },
      { "gateway:members:unknown-kept", "third_tool", { mcpsparFuture = { kept = true } } },
      is_recent and { "gateway:meta:unchanged", "tagged_tool", { _meta = { ["com.example/tag"] = 1 } } }
        or nil,
    }
    for _, definition in ipairs(definitions) do
      server.tools[definition[2]] = gateways.tool(definition[2], definition[3])
    end
    local prompt = { arguments = { { name = "topic", description = "What about.", required = true } } }
    local resource = { mimeType = "text/csv" }
    server.prompts.second_prompt = { listed = values.merge(prompt, { description = "On the second page." }) }
    server.resources["test://relay/second"] =
      { listed = values.merge(resource, { name = "second_resource", uri = "test://relay/second" }) }
    server.templates[TEMPLATE] =
      { listed = values.merge(resource, { name = "by_id", uriTemplate = TEMPLATE }) }
    page(server)
    local user = gateways.user(t)

    local function judge(id, method, name, sent)
      local entry, last = t:find_listed(user.client, method, name, t:scaled(1000))
      local upstream_pages = server:received(method)
      local check = t
        :check(entry and id or "gateway:listing:unchanged", last, upstream_pages[#upstream_pages])
        :succeeded(last, method)
        :that(entry, ("%s in %s"):format(name, method), "it is not there under any name")
      gateways.check_arrival(check, "client", entry, sent, name)
    end
    for _, definition in ipairs(definitions) do
      judge(definition[1], "tools/list", definition[2], definition[3])
    end
    if user.offered.prompts then
      judge("gateway:listing:unchanged", "prompts/list", "second_prompt", prompt)
    end
    if user.offered.resources then
      judge("gateway:listing:unchanged", "resources/list", "test://relay/second", resource)
      judge("gateway:listing:unchanged", "resources/templates/list", TEMPLATE, resource)
    end
  end,
}
