local Sender = require("scenarios.lib.variety.sender")
local members = require("harness.lua.mcp.variations.members")
local variations = require("harness.lua.mcp.variations")
local varied = require("peers.client.varied")
local variety = require("scenarios.lib.variety")

local INITIALIZED = "notifications/initialized"

---@param t Context
---@param client Client
---@param group Variation[]
---@param timeout_ms number
---@return Attempt? attempt nil if the server is gone
local function shake_hands(t, client, group, timeout_ms)
  -- A full wait has to allow for the start of a process.
  local short_ms = timeout_ms < t.timeout_ms and timeout_ms or nil
  varied.apply_to(client, variations.of_part("initialize", group), "initialize", short_ms)
  local hello = client:greet()
  if not hello.ok then
    local is_gone = client.url and not group[1] and not hello.status
    return not is_gone and Sender.attempt_of(hello) or nil
  end
  client.capabilities = hello.sent.params.capabilities
  varied.apply_to(client, variations.of_part(INITIALIZED, group), INITIALIZED, timeout_ms)
  local notice = client:notify(INITIALIZED)
  if client.url and (notice.status or 0) // 100 ~= 2 then
    return Sender.attempt_of(notice)
  end
  -- A ping may be served though the handshake has failed.
  local method = t.capabilities.tools and "tools/list" or "ping"
  local attempt =
    Sender.attempt_of(client:request(method, {}, { deliberate = true, timeout_ms = timeout_ms }))
  attempt.cited = { hello.request, notice.request, attempt.cited[1] }
  return attempt
end

return scenario {
  title = "The handshake is made in every legal form",
  through = "2025-11-25",
  added = 3,
  checks = variety.checks(variety.OF_MEMBERS, variety.OF_BODIES, { "id", "accept" }),
  circumstances = false,
  run = function(t)
    local model = t:client({ handshake = false })
    local of_hello = values.join(
      members.of(t.revision, "initialize", "params", model:initialize_params(t.revision)),
      variations.at("id", { "id" }, { ["the id 0"] = 0, ["an id that is a string"] = "\u{E9} 1" }),
      model.url
        and variations.at(
          "header",
          { "headers", "MCP-Protocol-Version" },
          { ["MCP-Protocol-Version"] = protocol.revision(t.revision).version_header and t.revision or nil }
        ),
      varied.of_transport(model)
    )
    local of_notice = values.join(members.of(t.revision, INITIALIZED, "params"), varied.of_transport(model))
    local all =
      values.join(variations.under("initialize", of_hello), variations.under(INITIALIZED, of_notice))

    variety.try(t, "a handshake", all, function(group, timeout_ms)
      local client = t:client({ handshake = false, fresh = true })
      local attempt = shake_hands(t, client, group, timeout_ms)
      client:close()
      return attempt
    end)
  end,
}
