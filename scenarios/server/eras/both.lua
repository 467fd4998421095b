return scenario {
  title = "A modern client and a legacy one use the same server in turns",
  transport = "http",
  needs = { "dual-era" },
  checks = { "lifecycle:era:both-at-once" },
  run = function(t)
    local modern = t:client()
    t:control(modern:request("server/discover"))
    local revision = t.job.subject.revisions[2] or t:skip("needs a legacy revision that mcpspar judges")
    local legacy = t:client { revision = revision }
    legacy:open_stream()

    local check = t:check("lifecycle:era:both-at-once")
    for _ = 1, 2 do
      local discover = modern:send(t:has("tools") and "tools/list" or "server/discover")
      local ping = legacy:send("ping")
      check:succeeded(discover:wait(), "the modern request"):succeeded(ping:wait(), "the legacy request")
    end
    legacy:close()
    check:succeeded(modern:request("server/discover"), "a modern request after the session")
  end,
}
