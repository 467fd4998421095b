local further = require("scenarios.lib.further")
local probes = require("scenarios.lib.probes")

local IGNORED = "cancellation:notice:invalid-is-ignored"
local UNSENT = { requestId = 987654321, reason = "never sent" }

return scenario {
  title = "A cancellation names a request that is over or unknown, or is malformed",
  since = "2024-11-05",
  checks = { "cancellation:notice:invalid-is-ignored" },
  run = function(t)
    local client = t:client()
    probes.use_rare_ids(client)
    -- A request beyond discovery settles the era, so that a new process and a used one are alike.
    local over = client:request("tools/list", {}, { deliberate = not t.capabilities.tools })
    t:control(probes.follow_up(client))

    local late = { requestId = over.id }
    for _, params in ipairs({
      late,
      UNSENT,
      { requestId = "mcpspar-absent" },
      { requestId = json.null },
      { requestId = { over.id } },
      { requestId = over.id, reason = 7 },
      {},
      false,
    }) do
      local notice = client:notify("notifications/cancelled", params or nil, { deliberate = true })
      local after = probes.follow_up(client)
      -- What is ignored is not kept for a later request with that id, which a modern client may use again.
      local is_free = params == UNSENT or params == late and protocol.is_modern(t.revision)
      if is_free and after.ok and further.is_due(t) then
        after = probes.follow_up(client, { id = values.get(params, "requestId") })
      end

      local is_answered = notice.response and (notice.status or 0) < 400
      t:check(IGNORED, notice)
        :succeeded(after, "the next request")
        :that(not is_answered, "no response", notice:describe())
      if not after.ok then
        return
      end
    end
  end,
}
