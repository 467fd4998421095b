local negotiation = require("scenarios.lib.negotiation")

return scenario {
  title = "A client in auto mode meets a modern server, and stays modern",
  needs = { "mode-auto" },
  added = 1,
  checks = { "lifecycle:discover:basic", "lifecycle:discover:probes-first" },
  cases = {
    ["modern-server"] = { era = "modern" },
    ["dual-era-server"] = { era = "dual" },
    ["newer-version-listed"] = { era = "modern", newer = "2099-01-01" },
  },
  run = function(t, case)
    local server =
      t:server { era = case.era, versions = { case.newer or t.revision, case.newer and t.revision } }

    local listed = negotiation.first_use(t, server)

    t:arrived(server:received()[1])
    t:check("lifecycle:discover:probes-first")
      :starts_with(server:methods(), { "server/discover" })
      :never(server:methods(), "initialize")

    local check = t:check("lifecycle:discover:basic")
    -- A served process does not see a probe that the client sent to a sibling.
    if t.transport == "stdio" and not t.by_hand then
      check:starts_with(server:methods(), { "server/discover" })
    elseif listed.ok then
      negotiation.probe(t, server)
    end
    local used = server:received("tools/list")
    check
      :never(negotiation.since_probe(server), "initialize")
      :succeeded(listed)
      :equal(values.get(used, #used, "meta", META.protocol_version), t.revision, "the version in use")
  end,
}
