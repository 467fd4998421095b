local gateways = require("scenarios.lib.gateways")
local mirroring = require("harness.lua.mcp.mirroring")

local ROUTED =
  { inputSchema = { type = "object", properties = { region = mirroring.property("string", "Region") } } }
local UNKNOWN = { ["Mcp-Param-Unlisted"] = "kept", ["Mcpspar-Unknown"] = "kept" }

---@param t GatewayContext
---@param user GatewayUser
---@param params table
local function check_forwarded(t, user, params)
  local call, arrived = user:call(nil, params)
  if arrived and arrived.modern and arrived.http then
    t:check("gateway:headers:params-forwarded", call, arrived)
      :equal(arrived.headers["mcp-param-region"], "north", "Mcp-Param-Region upstream")
    call, arrived = user:call(nil, params, { headers = UNKNOWN })
    if arrived and arrived.headers["mcpspar-unknown"] then
      t:check("gateway:headers:params-forwarded", call, arrived)
        :equal(arrived.headers["mcp-param-unlisted"], "kept", "Mcp-Param-Unlisted upstream")
    end
  end
end

return scenario {
  title = "A call has routing headers, which at first agree with its body and then do not",
  added = 3,
  cases = gateways.ERAS,
  checks = {
    "gateway:headers:mismatch-refused",
    "gateway:headers:params-forwarded",
    "http:headers:mirror-body",
    "http:params:encoded",
    "http:params:mirrored",
  },
  ---@param t GatewayContext
  run = function(t, case)
    local server =
      gateways.server(t, case, { tools = { [gateways.TOOL] = gateways.tool(gateways.TOOL, ROUTED) } })
    local user, params = gateways.user(t), { arguments = { region = "north" } }
    local control = t:control((user:call(nil, params)))
    user:call(nil, { arguments = { region = " nörth " } })
    if user.offered.resources then
      user:exchange("resources/read", { uri = user:resource() })
    end
    if t.transport == "stdio" and not server.url then
      t:not_applicable("neither side of the gateway is HTTP")
    elseif t.transport == "stdio" then
      return
    end
    check_forwarded(t, user, params)

    server.strict = true
    local is_mirrored = control.channel.client.headers["mcp-param-region"]
    for _, name in ipairs({ "Mcp-Name", "Mcp-Method", is_mirrored and "Mcp-Param-Region" }) do
      local wrong = name == "Mcp-Method" and "tools/list" or "something_else"
      local call, arrived = user:call(nil, params, { headers = { [name] = wrong } })
      t:check("gateway:headers:mismatch-refused", control, call, arrived):that(
        not call.ok and (call.status or 0) >= 400,
        "an error status for a wrong " .. name,
        call:describe()
      )
    end
  end,
}
