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

    for _, params in ipairs({
      { requestId = over.id },
      UNSENT,
      { requestId = "mcpspar-absent" },
      { requestId = json.null },
      { requestId = { over.id } },
      { requestId = over.id, reason = 7 },
      {},
      false,
    }) do
      local notice = client:notify("notifications/cancelled", params or nil, { deliberate = true })
      -- What is ignored is not kept for a later request with that id either.
      local id = t:catalogue_has(3) and not t.circumstances and params == UNSENT and params.requestId
      local after = probes.follow_up(client, id and { id = id } or nil)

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
