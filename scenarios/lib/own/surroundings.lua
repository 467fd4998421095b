-- What a call of a tool that --call names can show, beyond its result. It is made with a progress token and
-- beside a subscription, and if it then turns out to report progress or to be slow, it is tried as the
-- fixtures for those are.
local Sender = require("scenarios.lib.variety.sender")
local calls = require("scenarios.lib.calls")
local cancelling = require("scenarios.lib.own.cancelling")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local surroundings = {}

local SLOW_MS, SETTLING_MS = 400, 100

---What goes on another stream may come after the response.
---@param t Context
---@param client Client
function surroundings.settle(t, client)
  t:pause(t:scaled(SETTLING_MS))
  probes.follow_up(client)
end

---@param client Client
---@param params table
---@param token? any
---@return table
function surroundings.with_token(client, params, token)
  return values.merge(params, { _meta = { progressToken = token or ("own-" .. client.recorder:new_id()) } })
end

---The rules judge under which token, and on which stream, each report comes.
---@param t Context
---@param client Client
---@param params table
---@param control Call
local function overlap(t, client, params, control)
  local sent = {}
  for i, token in ipairs({ 7, "7" }) do
    sent[i] = client:send("tools/call", surroundings.with_token(client, params, token))
  end
  if client.url and (client.session_id or protocol.is_modern(t.revision)) then
    local other = t:client()
    other:list("tools/list", "tools")
    sent[3] = other:send("tools/call", surroundings.with_token(other, params, 7))
  end
  for _, call in ipairs(sent) do
    -- A tool may well refuse to run twice at once.
    if call:wait().ok then
      t:check("progress:token:accepted", control):succeeded(call)
    end
    t:renew_deadline()
  end
end

---@param cancelled? CancelledCall[]
---@return string? ids of those that went on, if some others did not
local function ignored_among(cancelled)
  local ignored = {}
  for _, each in ipairs(cancelled or {}) do
    local id = each.call.id
    ignored[#ignored + 1] = each.sign and (id == 0 and "0" or type(id)) or nil
  end
  table.sort(ignored)
  return ignored[1] and #ignored < #assert(cancelled) and table.concat(ignored, " ") or nil
end

---A tool need not be one that can be cancelled. So it counts only if that depends on the id, in either order.
---@param t Context
---@param params table
local function cancel(t, params)
  -- An id can be used only once in a session.
  local function try(ids)
    t:renew_deadline()
    local client = t:client({ fresh = true })
    client:list("tools/list", "tools")
    local cancelled = cancelling.try(t, client, params, ids)
    client:close()
    return cancelled
  end
  local ids = cancelling.IDS
  local cancelled = try(ids)
  local ignored = ignored_among(cancelled)
  local is_telling = ignored and ignored == ignored_among(try({ ids[3], ids[1], ids[2] }))
    or cancelled and not ignored and not cancelled[1].sign
  if is_telling then
    cancelling.judge(t, assert(cancelled))
  end
end

---A call may leave out its arguments. If it needs none it runs, and otherwise it has to be refused.
---@param t Context
---@param client Client
---@param allowed AllowedCall
---@param control Call
local function leave_out_arguments(t, client, allowed, control)
  local params = { name = allowed.params.name }
  if values.array(values.get(allowed.tool, "inputSchema", "required"))[1] then
    client:obtain("tools/call", params, { deliberate = true })
  elseif not next(allowed.params.arguments) and calls.may_repeat(allowed) then
    local call = client:obtain("tools/call", params, { deliberate = true })
    -- It may be the second run that the tool does not take.
    if
      calls.worked(call)
      or not call.response
      or calls.worked(client:obtain("tools/call", allowed.params))
    then
      local attempt =
        Sender.attempt_of(call, call.ok and not calls.worked(call) and values.show(call.result) or nil)
      t:check("message:members:reads-any-form", control, call)
        :that(not attempt.problem, "tools/call is taken with params.arguments left out", attempt.problem)
    end
  end
end

---@param t Context
---@param client Client
---@param allowed AllowedCall
---@param control Call that worked
---@param took_ms number
function surroundings.try_further(t, client, allowed, control, took_ms)
  local may_repeat = calls.may_repeat(allowed)
  local token = control.sent.params._meta.progressToken
  local has_reported = values.filter(client.notifications, function(notification)
    return values.get(notification.params, "progressToken") == token
  end)[1]
  if may_repeat and has_reported and took_ms < t.timeout_ms / 2 then
    overlap(t, client, allowed.params, control)
  end
  if may_repeat and took_ms > SLOW_MS and cancelling.is_visible(t, client) then
    cancel(t, allowed.params)
  end
  if may_repeat or allowed.is_made_up then
    leave_out_arguments(t, client, allowed, control)
  end
end

return surroundings
