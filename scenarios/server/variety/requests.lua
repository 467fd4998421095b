local Sender = require("scenarios.lib.variety.sender")
local members = require("harness.lua.mcp.variations.members")
local probes = require("scenarios.lib.probes")
local varied = require("peers.client.varied")
local variety = require("scenarios.lib.variety")

---@param call Call
---@param control Call
---@return Attempt
local function compare(call, control)
  local has_failed = values.get(call.result, "isError") == true
    and values.get(control.result, "isError") ~= true
  return Sender.attempt_of(call, has_failed and "a result with isError" or nil)
end

return scenario {
  title = "Each kind of request is sent in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = variety.checks(variety.OF_MEMBERS, variety.OF_BODIES, { "id", "accept" }),
  circumstances = false,
  run = function(t)
    local sender, controls = Sender.new(t), {}
    probes.each(t, function(_, request, control)
      controls[#controls + 1] = { request = request, call = control }
    end, sender.client)

    for _, control in ipairs(controls) do
      local method, params = control.request.method, control.request.params
      local all = values.join(
        members.of(t.revision, method, "params", sender.client:stamp(method, params, {})),
        varied.IDS,
        varied.of_transport(sender.client)
      )
      local try = sender:trying(function(client, group, timeout_ms)
        varied.apply_to(client, group, method, timeout_ms)
        return compare(client:request(method, params), control.call)
      end)
      if not variety.try(t, method, all, try) then
        return
      end
    end
  end,
}
