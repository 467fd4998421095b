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
    inherited = { added = 3, method = "mcpspar/no-such-method", like = probes.INHERITED_NAME },
  },
  run = function(t, case)
    local client = t:client()
    t:control(probes.follow_up(client))

    local refusal = client:request(case.method)

    -- The rules cannot know that a name without ours in it does not exist.
    if case.like and values.get(refusal.error, "code") == protocol.METHOD_NOT_FOUND then
      t:check("jsonrpc:method:unknown-32601", refusal)
        :refused(client:request(case.like, {}, { deliberate = true }), protocol.METHOD_NOT_FOUND)
    end
  end,
}
