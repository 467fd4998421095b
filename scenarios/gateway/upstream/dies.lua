local gateways = require("scenarios.lib.gateways")

---@param call ServerCall
local function die(call)
  -- On HTTP+SSE a request has no connection of its own.
  local carrier = (call.stdio or call.http) and call or assert(call.sse)
  local reply = carrier.stdio and stdio.exit(1) or http.close()
  reply(carrier)
end

return scenario {
  title = "The upstream dies during a call",
  since = "2024-11-05",
  added = 3,
  cases = { ["before-answering"] = {}, ["after-progress"] = { reports = true } },
  checks = { "gateway:failure:reported" },
  ---@param t GatewayContext
  run = function(t, case)
    local server = gateways.server(t, case)
    local user = gateways.user(t)
    t:control((user:call()))
    local work = user:hold("fatal", { _meta = { progressToken = "fatal" } })
    local held = assert(work.held)
    if case.reports and held.meta.progressToken ~= nil then
      held:notify("notifications/progress", { progressToken = held.meta.progressToken, progress = 1 })
      user.client:await("notifications/progress", 1, t:scaled(500))
    elseif case.reports and held.http then
      held.http:write(": working\n\n")
    end

    -- It does so again whenever it is started or sent anything.
    server:on(function()
      return true
    end, die)
    for _, call in ipairs(server.calls) do
      die(call)
    end
    local death = gateways.latest(t)
    local wait_ms = t:setting("gateway_timeout_ms") + t.timeout_ms

    if gateways.check_fails(t, "gateway:failure:reported", work.call, wait_ms, held, death) then
      local later = user.client:send("tools/call", { name = user.tool, arguments = {} })
      gateways.check_fails(t, "gateway:failure:reported", later, wait_ms, death)
    end
  end,
}
