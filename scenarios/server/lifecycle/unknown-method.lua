local probes = require("scenarios.lib.probes")

return scenario {
  title = "A request names a method that does not exist",
  since = "2024-11-05",
  added = 1,
  checks = { "http:method:unknown-404", "jsonrpc:method:unknown-32601" },
  cases = {
    invented = { method = "mcpspar/no-such-method" },
    ["wrong-case"] = { method = "Tools/List" },
    ["known-family"] = { method = "tools/enumerate" },
  },
  run = function(t, case)
    local client = t:client()
    local control = t:control(probes.follow_up(client))

    local refusal = client:request(case.method)

    t:check("jsonrpc:method:unknown-32601", control):refused(refusal, protocol.METHOD_NOT_FOUND)
    t:check("http:method:unknown-404", control)
      :status(refusal, 404)
      :refused(refusal, protocol.METHOD_NOT_FOUND)
  end,
}
