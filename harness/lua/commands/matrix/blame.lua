-- Whose fault it is that a step of a tour did not work.
local values = require("harness.lua.core.values")

local get = values.get

local OTHER = { client = "server", server = "client" }

---@param request Message
---@param has_waited boolean
---@return string? words nil unless its receiver refused it, or left it unanswered
local function refusal_of(request, has_waited)
  local response, side = request.response, request.channel.server
  if response and response.kind == "error" then
    return ("error %s %s"):format(
      values.show(get(response.error, "code")),
      values.show(get(response.error, "message"))
    )
  elseif response then
    local has_failed = response.body.isError == true
      or response.body.status == "failed"
      or get(response.body, "result", "isError") == true
    return has_failed and "the result " .. values.show(response.result) or nil
  elseif (side.status or 0) >= 400 and request.from == "client" then
    return "HTTP " .. side.status
  end
  local is_due = has_waited or request.from == "client" and side.ended
  return is_due and not request.cancelled and request.method ~= "subscriptions/listen" and "no response"
    or nil
end

---@param step TourStep
---@param role Role
---@return string? words if that side did not serve its peer's last request of some method
local function refusal_by(step, role)
  local has_waited = values.filter(step.commands, function(command)
    return command.timed_out
  end)[1] ~= nil
  local requests, is_later = step:seen(OTHER[role], "request"), {}
  for i = #requests, 1, -1 do
    local method = assert(requests[i].method)
    local is_probe = method == "server/discover" and not step.is_modern
    local words = not (is_later[method] or is_probe) and refusal_of(requests[i], has_waited)
    if words then
      return ("the %s answered %s with %s"):format(role, requests[i]:summary(), words)
    end
    is_later[method] = true
  end
end

---The side that stopped the exchange is at fault, unless its peer broke a rule in the same step.
---@param step TourStep
---@param ending TourStepEnding
---@return Role? at_fault
---@return string why
---@return boolean? is_unexplained no other rule has it
return function(step, ending)
  -- A server that is refused its input fails the call in turn.
  local by_client, by_server = refusal_by(step, "client"), refusal_by(step, "server")
  by_server = by_server or step:server_loss()
  local side = by_client and "client" or by_server and "server" or ending.side or "client"
  local why = by_client or by_server or not ending.side and "the server had refused nothing" or nil
  local peer = OTHER[side]
  local now, earlier = step:broken_by(peer, step.first_break), step:broken_by(peer, 1)
  local function with(more)
    return table.concat({ ending.reason, why or more, why and more or nil }, "; ")
  end
  if now then
    return peer, with(("the %s had broken %s"):format(peer, now))
  elseif step.tour.capture.omissions:list()[1] then
    return nil, with("not all of the traffic could be judged")
  end
  return side, with(earlier and ("the %s had broken %s in an earlier step"):format(peer, earlier)), true
end
