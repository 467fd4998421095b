local sessions = require("scenarios.lib.sessions")
local work = require("scenarios.lib.work")

local AFTER_CUT = "after-cut"

---Has the client get a later event id, which is of another stream.
---@param call ServerCall
local function speak_elsewhere(call)
  local get = call:session():outlet()
  if get then
    get:make_resumable()
    get:ask("ping")
  end
end

return scenario {
  title = "A call's connection breaks after two events with ids, in the middle of a third",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = {
    "jsonrpc:request:client:answered",
    "jsonrpc:response:matched-by-id",
    "stream:resume:names-last-event",
  },
  circumstances = { except = { "get-stream" } },
  run = function(t)
    local is_full = t:catalogue_has(3)
    local server = t:server { standalone = is_full and not t.circumstances }
    local responses = work.responses_to(server)
    local outcome, resumption = sessions.interrupted_call(t, server, function(call, stream)
      call.http:write("retry: 10\n\n")
      stream.omits_spaces = is_full
      -- The answers show that the events have arrived.
      call:ask("ping")
      call:ask("ping")
      if is_full then
        speak_elsewhere(call)
        -- A resumption that names no event is then refused, and does not wait.
        call.server.standalone = false
        -- An event with no id leaves the last one as it was.
        call.http:write('data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n')
        -- An event that is not complete is discarded, and its id with it.
        call.http:write('id: unfinished\ndata: {"jsonrpc"')
      end
      call.http:cut()
      local last_id = stream:event_id(#stream.events)
      -- A client that loses the first event after the cut would get a result by resuming once more.
      if is_full then
        call:send({ jsonrpc = "2.0", id = AFTER_CUT, method = "ping" })
      end
      return last_id
    end)
    if resumption and is_full and not (t.served or t.has_failed_check) then
      t:check("jsonrpc:response:matched-by-id", resumption)
        :succeeded(outcome, "a call whose stream was resumed")
      local is_answered = not outcome.ok
        or t:wait(function()
          return values.get(responses[#responses], "id") == AFTER_CUT
        end)
      t:check("jsonrpc:request:client:answered", resumption)
        :that(is_answered, "an answer to the first event of the resumed stream, a ping", "none")
    end
  end,
}
