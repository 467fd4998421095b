local hostile = require("scenarios.lib.hostile_schemas")

local LOOPBACK = { "^%a+://localhost[:/]", "^%a+://127%.[%d.]+[:/]", "^%a+://%[::1%]" }

return scenario {
  title = "The server is given a schema that refers to a document on the network",
  needs = { "tools" },
  checks = {
    "schema:composition:bounded",
    "schema:reference:not-fetched",
    "schema:reference:unresolved-rejected",
  },
  run = function(t)
    local url = t.job.url
    local is_here = not url
      or values.filter(LOOPBACK, function(pattern)
        return url:find(pattern)
      end)[1]
    if not is_here then
      t:skip("needs a server on this machine, since the reference leads to a port on loopback")
    end
    hostile.network_reference(t)
  end,
}
