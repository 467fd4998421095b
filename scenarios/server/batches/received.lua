local batches = require("scenarios.lib.batches")

local NOTIFICATION, UNKNOWN = "notifications/roots/list_changed", "mcpspar/no-such-method"

---@param t Context
---@param check Check
---@param batch Call
local function check_answers(t, check, batch)
  local requests = values.filter(batch.sent, function(member)
    return member.id
  end)
  t:wait(function()
    local errors = batches.answers(batch, "error")
    local is_refused = errors[1] and values.get(errors[1].request, "method") ~= UNKNOWN
    return #batches.answers(batch, "result") + #errors >= #requests or is_refused or batch.ended
  end)
  check:cite(batch)
  for _, member in ipairs(values.get(batch.request, "batch") or {}) do
    if member.kind == "request" then
      local kind = member.method == UNKNOWN and "error" or "result"
      check:that(
        values.get(member.response, "kind") == kind,
        ("the %s for %s"):format(kind, member:summary()),
        member.response and member.response:summary() or batch:describe()
      )
    end
  end
end

return scenario {
  title = "A client sends batches: of requests and a notification, with a request that fails, and of notifications",
  since = "2025-03-26",
  through = "2025-03-26",
  checks = { "jsonrpc:batch:received" },
  run = function(t)
    local client = t:client { capabilities = { roots = { listChanged = true } } }
    local second = t:has("tools") and "tools/list" or "ping"
    t:control(client:request("ping"))
    t:control(client:request(second))

    local check = t:check("jsonrpc:batch:received")
    check_answers(t, check, batches.send(client, { "ping", NOTIFICATION, second }))
    -- Some servers cannot parse a method that they lack, and so would refuse the whole batch.
    local refusal = not check.broken
      and t:catalogue_has(3)
      and client:request(UNKNOWN, {}, { deliberate = true })
    if values.get(refusal, "error", "code") == protocol.METHOD_NOT_FOUND then
      check_answers(
        t,
        check,
        batches.send(client, { NOTIFICATION, UNKNOWN, second, "ping" }, { false, "failing", 0, "last" })
      )
    end
    if t.transport == "http" then
      check:status(batches.send(client, { NOTIFICATION, NOTIFICATION }):wait(), 202)
    elseif t:catalogue_has(3) and not check.broken then
      batches.send(client, { NOTIFICATION, NOTIFICATION })
      check:succeeded(client:request("ping"), "a ping after a batch of notifications")
    end
  end,
}
