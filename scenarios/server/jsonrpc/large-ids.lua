local ids = require("scenarios.lib.ids")
local probes = require("scenarios.lib.probes")
local traffic = require("scenarios.lib.traffic")

return scenario {
  title = "Requests have integer ids beyond 2^53",
  since = "2024-11-05",
  checks = { "jsonrpc:response:echoes-large-id" },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))

    for _, id in ipairs(ids.LARGE) do
      local bend = { id = id, deliberate = true, timeout_ms = traffic.grace_ms(t) }
      local call = client:send(probes.simplest_method(t.revision), {}, bend)
      -- The short wait begins only once the server has shown that it is not just slow.
      probes.follow_up(client)
      call:wait()
      local is_answered = call.response or probes.is_refused(call)
      t:check("jsonrpc:response:echoes-large-id", control, call)
        :that(is_answered, ("a response with id %d, or a refusal"):format(id), call:describe())
      if not is_answered then
        return
      end
    end
  end,
}
