local probes = require("scenarios.lib.probes")

local ID = "lifecycle:handshake:survives-any-order"
-- A server may keep an early request until the handshake is over.
local HELD_MS = 200

---@param t Context
---@param client Client
---@return table<string, table> requests the params by method, of what editors send this early
local function early_requests(t, client)
  local offers = t.capabilities
  return {
    ["logging/setLevel"] = offers.logging and probes.has_own_state(t, client) and { level = "info" } or nil,
    ["prompts/list"] = offers.prompts and {},
    ["resources/list"] = offers.resources and {},
    ["tools/list"] = offers.tools and {},
    ping = {},
  }
end

---@param t Context
---@param client Client
---@param what string
---@param calls Call[]
---@return boolean has_survived
local function check_survival(t, client, what, calls)
  local check = t:check(ID)
  for _, call in ipairs(calls) do
    check:cite(call):that(
      call:wait().response or probes.is_refused(call),
      ("a response to %s %s"):format(call.sent.method, what),
      call:describe()
    )
    if check.broken then
      return false
    end
  end
  return not check:succeeded(probes.follow_up(client, { deliberate = true }), "a ping after that").broken
end

return scenario {
  title = "Requests come before notifications/initialized, and on stdio initialize comes again",
  through = "2025-11-25",
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    local client, calls = t:client({ handshake = false }), {}
    t:control(client:greet())
    local requests = early_requests(t, client)
    for i, method in ipairs(values.keys(requests)) do
      calls[i] = client:send(method, requests[method], { deliberate = true })
      client:wait(function()
        return calls[i]:is_over()
      end, t:scaled(HELD_MS))
    end
    client:notify("notifications/initialized")

    if check_survival(t, client, "before notifications/initialized", calls) and not client.url then
      local again = client:send("initialize", client:initialize_params(t.revision), { deliberate = true })
      if again:wait().ok then
        client:notify("notifications/initialized", nil, { deliberate = true })
      end
      check_survival(t, client, "for the second time", { again })
    end
  end,
}
