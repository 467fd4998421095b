local probes = require("scenarios.lib.probes")
local sessions = require("scenarios.lib.sessions")

local ID, UNKNOWN = "session:version-header:invalid-400", { version = "1999-01-01" }

return scenario {
  title = "A legacy request has a version header that no server knows",
  since = "2025-06-18",
  through = "2025-11-25",
  transport = "http",
  checks = { ID, "session:errors:outlived" },
  run = function(t)
    local client = t:client()
    local versions = { "not-a-version", UNKNOWN.version, t.revision .. "-beta" }
    local version_of, is_first = probes.in_turn(t, versions), true
    local function check_not_taken(call, what)
      t:check(ID, call):that((call.status or 0) // 100 ~= 2, "status 400 for " .. what, call:describe())
    end

    probes.each(t, function(_, request)
      for _, version in ipairs(is_first and versions or { version_of() }) do
        local refusal = client:request(request.method, request.params, { version = version })
        if
          is_first
          and version == versions[1]
          and sessions.check_kept(t, refusal, probes.follow_up(client))
        then
          t:skip("the session has ended")
        end
      end
      is_first = false
    end, client)
    sessions.each_one_way(t, client, UNKNOWN, check_not_taken)

    local bent = client:get(UNKNOWN)
    local was_opened = bent:is_streaming()
    bent:disconnect()
    -- A server may refuse a second stream. One that has none may take the GET for an HTTP+SSE client's.
    if bent.status ~= 405 and (client:open_stream() or was_opened and client.stream.status ~= 405) then
      t:check(ID):status(bent, 400)
    end
    if client.session_id and t:catalogue_has(3) then
      local deletion = client:fetch("DELETE", UNKNOWN)
      check_not_taken(deletion, "a DELETE")
      client.session_id = probes.is_refused(deletion) and client.session_id or nil
    end
  end,
}
