-- The profile for hosts that keep their lists of tools and prompts fresh (docs/recovery.md).

---@param id string
---@return fun(fields: table)
local function policy(id)
  return function(fields)
    requirement(id)(values.merge({
      level = "POLICY",
      profile = "recovery",
      role = "client",
      since = "2026-07-28",
      needs = { "watch" },
      page = "basic/patterns/subscriptions#graceful-closure",
    }, fields))
  end
end

policy "recovery:listen:resumes" {
  settings = { recovery_within_ms = 5000 },
  summary = "The host listens again when its subscription has ended, gracefully or not.",
  reading = "It has recovery_within_ms the first time, and twice as long each further time.",
}

policy "recovery:listen:backs-off" {
  settings = { recovery_back_off_ms = 50 },
  summary = "The host waits before it listens again.",
  reading = "Two waits in three have to last recovery_back_off_ms, which leaves room for jitter.",
}

policy "recovery:listen:one-for-both" {
  summary = "One subscription serves both lists, and a change that it tells of reaches the application.",
}

policy "recovery:catalogue:refetched" {
  summary = "Once the new subscription is acknowledged, the application gets both lists as they now are.",
}

policy "recovery:catalogue:after-acknowledgment" {
  settings = { recovery_hold_ms = 50 },
  summary = "Neither list is fetched between the end of a subscription and the acknowledgment of the next.",
  reading = "The server holds the acknowledgment back for recovery_hold_ms.",
}

policy "recovery:refusal:does-not-spin" {
  settings = { recovery_quiet_ms = 300, recovery_most_attempts = 2 },
  summary = "The host gives up listening to a server that has no such method, or is a legacy one.",
  reading = "It may try recovery_most_attempts times within recovery_quiet_ms and three of its waits.",
}

policy "recovery:close:leaves-nothing" {
  summary = "Closing, also during the wait, leaves no subscription open, and nothing is sent later.",
}

policy "recovery:reconnect:one-subscription" {
  needs = { "watch", "reconnect" },
  summary = "A full reconnect, also during the wait, ends the old subscription and makes exactly one new one.",
}
