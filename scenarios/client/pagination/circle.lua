return scenario {
  title = "The cursors of a listing go round in a circle",
  since = "2024-11-05",
  checks = { "pagination:pages:bounded" },
  cases = {
    ["always-empty"] = { cursors = { "" } },
    ["three-in-turn"] = { cursors = { "a", "b", "c" } },
  },
  -- A legacy client may keep a listing until it hears of a change.
  circumstances = { except = { "later-page", "used" } },
  run = function(t, case)
    local server, served, most = t:server(), 0, t:setting("most_repeated_pages")
    server:on("tools/list", function(call)
      served = served + 1
      local cursor = case.cursors[served % #case.cursors + 1]
      call:result({ tools = json.array(), nextCursor = served <= most and cursor or nil })
    end)

    -- A client that lists as it connects may give up there.
    local listing = t.subject:connect(server):send("tools/list")
    -- A client that is still asking is not hanging, however slow the machine.
    local seen
    while seen ~= served and not listing.hides_result and not listing.report do
      seen = served
      t:wait(function()
        return listing.report or served > seen
      end)
    end
    listing:wait()

    t:arrived(server:received("tools/list")[1])
    t:check("pagination:pages:bounded", listing)
      :that(served <= most, ("at most %d pages"):format(most), "it went on until the server relented")
      :that(not listing.timed_out, "an outcome", listing:describe())
  end,
}
