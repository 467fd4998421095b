local probes = require("scenarios.lib.probes")

return scenario {
  title = "A request names a method that does not exist",
  since = "2024-11-05",
  added = 1,
  checks = { "http:method:unknown-404", "jsonrpc:method:unknown-32601" },
  cases = {
    invented = { method = "mcpspar/no-such-method" },
    ["wrong-case"] = { method = "Tools/List" },
    ["known-family"] = { method = "tools/enumerate-mcpspar" },
    inherited = {
      added = 3,
      method = "mcpspar/no-such-method",
      like = { probes.INHERITED_NAME, "roots/list" },
    },
  },
  run = function(t, case)
    local client = t:client()
    t:control(probes.follow_up(client))

    local refusal = client:request(case.method)

    -- The rules cannot know that a name without ours in it does not exist.
    for _, method in
      ipairs(values.get(refusal.error, "code") == protocol.METHOD_NOT_FOUND and case.like or {})
    do
      local call = client:request(method, {}, { deliberate = true })
      if t:check("jsonrpc:method:unknown-32601", refusal):refused(call, protocol.METHOD_NOT_FOUND).broken then
        return
      end
    end
  end,
}
