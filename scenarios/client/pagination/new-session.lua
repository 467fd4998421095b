local driven = require("scenarios.lib.driven")
local pages = require("scenarios.lib.pages")

return scenario {
  title = "A listing breaks off at its second page, and is made again in a new session",
  through = "2025-11-25",
  checks = { "pagination:cursor:opaque", "pagination:pages:followed-to-end" },
  circumstances = { except = { "later-page" } },
  run = function(t)
    local server = t:server()
    pages.serve(server, "tools/list", { {}, { cursor = "of the first session" } })
    server:on(function(call)
      return call.params.cursor ~= nil
    end, rpc.error(protocol.INTERNAL_ERROR))
    driven(t, "end one session before the next begins")
    -- A client that lists as it connects may fail there.
    local first = t.subject:connect(server)
    local broken = pages.gather(first, "tools/list")
    if t:catalogue_has(3) and server:received("tools/list")[2] then
      t:check("pagination:pages:followed-to-end", broken)
        :that(not broken.ok, "an error, since the second page failed", "the first page, as if it were all")
    end
    first:close()
    local before = #server:received("tools/list")
    pages.serve(server, "tools/list", { {} })

    pages.gather(t:control(t.subject:connect(server)), "tools/list")

    local opening = t:arrived(server:received("tools/list")[before + 1])
    t:check("pagination:cursor:opaque", opening)
      :equal(opening.params.cursor or json.null, json.null, "cursor")
  end,
}
