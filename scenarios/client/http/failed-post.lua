local driven = require("scenarios.lib.driven")
local work = require("scenarios.lib.work")

local ID = "jsonrpc:request:fails-when-lost"

---@param call ServerCall
local function cut_json(call)
  call.http:begin(200, { ["Content-Type"] = "application/json" })
  call.http:write('{"jsonrpc":"2.0",')
  call.http:cut()
end

---@param call ServerCall
local function end_session(call)
  local stream = call:make_resumable()
  stream:emit("retry: 1\ndata: \n")
  call:session():terminate()
  call.http:finish()
end

-- Nothing that asks a client to wait and come back is among them. The last costs it its session.
local FAILURES = {
  {
    what = "status 500 with a page of HTML",
    reply = http.status(
      500,
      { headers = { ["Content-Type"] = "text/html" }, body = "<h1>Server Error</h1>" }
    ),
  },
  {
    what = "status 400 with an error that has no id",
    reply = rpc.error(protocol.INVALID_REQUEST, { status = 400, id = json.null }),
  },
  { what = "a JSON body that is cut off", reply = rpc.deliberate(cut_json) },
  {
    what = "status 404 for the resumption of its stream",
    reply = rpc.deliberate(end_session),
    is_polled = true,
  },
}

return scenario {
  title = "A request meets with an error page, a refusal without an id, half a body, or the end of its session",
  since = "2025-03-26",
  transport = "http",
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    driven(t, "tell whether the call fails")
    local server, can_poll =
      t:server(), not protocol.is_modern(t.revision) and protocol.revision(t.revision).stream_polling
    local connection = work.begin(t, server)

    for _, failure in ipairs(FAILURES) do
      if failure.is_polled and not can_poll then
        return
      end
      local before = #server:received("tools/call")
      server:once("tools/call", failure.reply)
      local called = work.call(connection)
      if not server:received("tools/call")[before + 1] then
        -- A client may give its connection up after a failure.
        connection = work.begin(t, server)
        called = work.call(connection)
      end
      t:check(ID, t:arrived(server:received("tools/call")[before + 1]), called):that(
        not called.timed_out,
        ("after %s, the request again or an error for the caller"):format(failure.what),
        called:describe()
      )
      if called.timed_out then
        return
      end
    end
  end,
}
