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
  },
  run = function(t, case)
    local client = t:client()
    t:control(probes.follow_up(client))

    client:request(case.method)
  end,
}
