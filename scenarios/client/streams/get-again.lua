local event_loop = require("native.io")
local sessions = require("scenarios.lib.sessions")
local work = require("scenarios.lib.work")

local RETRY_MS, PATIENCE_MS, TIMER_TOLERANCE = 250, 300, 0.9

---@param t Context
---@param get ServerCall
---@param which string
---@return boolean is_answered
local function ping_on(t, get, which)
  local answer = get:ask("ping")
  t:check("jsonrpc:request:client:answered", get, answer)
    :that(answer, "an answer to a ping on " .. which, "none")
  return answer ~= nil
end

---A client need not come back. If it does, the rules judge that GET like the first.
---@param t Context
---@param get ServerCall
local function close_and_await(t, get)
  local server, stream = get.server, get:make_resumable()
  stream.has_opaque_ids = true
  if not ping_on(t, get, "the GET stream") then
    return
  end
  local count, last_id, closed_at = #server:fetched("GET"), stream:event_id(#stream.events), event_loop.now()
  get.http:write(("retry: %d\n\n"):format(RETRY_MS))
  get.http:finish()
  -- A client with several streams may be opening another just now, so one that resumes is preferred.
  local again, waited_ms
  t:wait(function()
    local resumption = sessions.resumptions(server)[1]
    local latest = resumption or server:fetched("GET")[count + 1]
    if latest ~= again then
      again, waited_ms = latest, event_loop.now() - closed_at
    end
    return resumption
  end, RETRY_MS + t:scaled(PATIENCE_MS))
  if not again then
    return
  end

  local named = again.headers["last-event-id"]
  local is_polled = protocol.revision(t.revision).stream_polling
  if is_polled then
    t:check("stream:resume:waits-for-retry", again):that(
      waited_ms >= RETRY_MS * TIMER_TOLERANCE,
      ("a wait of %d ms"):format(RETRY_MS),
      ("%.0f ms"):format(waited_ms)
    )
  end
  if is_polled or named then
    t:check("stream:resume:names-last-event", again):equal(named, last_id, "Last-Event-ID")
  end
  t:wait(function()
    return again.http.begun
  end)
  if not again.http.closed then
    ping_on(t, named == last_id and get or again, "the second GET stream")
  end
end

return scenario {
  title = "During a call the server pings on the standalone stream and closes it, and the client may open it again",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  added = 3,
  circumstances = false,
  checks = {
    "jsonrpc:request:client:answered",
    "jsonrpc:response:matched-by-id",
    "session:id:sent-back",
    "session:version-header:sent",
    "stream:resume:names-last-event",
    "stream:resume:waits-for-retry",
  },
  run = function(t)
    local server, get = t:server { timeout_ms = t.timeout_ms // 3 }, nil
    server:once("tools/call", function(call)
      get = call:session() and call:session():outlet()
      if get then
        close_and_await(t, get)
      end
      call:default()
    end)

    local called = work.call((work.begin(t, server, sessions.with_header(t))))

    t:arrived(server:received("tools/call")[1])
    if not get then
      t:skip("needs a client that opens the GET stream")
    end
    t:check("jsonrpc:response:matched-by-id", get)
      :succeeded(called, "a call during which the GET stream ended")
  end,
}
