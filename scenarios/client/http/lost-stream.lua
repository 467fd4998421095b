local automated = require("scenarios.lib.automated")
local work = require("scenarios.lib.work")

local REISSUED = "http:stream:lost-request-reissued"

---@class Loss
---@field first ServerCall the request that was lost
---@field again? ServerCall
---@field called Command

---A client may give its connection up after a loss, so each has its own.
---@param t Context
---@param server Server
---@param ending "finish"|"cut"
---@return Loss
local function lose_call(t, server, ending)
  local connection, before = work.begin(t, server), #server:received("tools/call")
  server:once(
    "tools/call",
    rpc.deliberate(function(call)
      -- An event id is the bait for a modern client. A legacy one would be right to resume from it.
      local stream = call.responder --[[@as Exchange]]
      stream:write(protocol.is_modern(t.revision) and "id: 1\nretry: 1\n\n" or ": working\n\n")
      stream[ending](stream)
    end)
  )
  local called = work.call(connection)
  local first, again = table.unpack(server:received("tools/call"), before + 1)
  return { first = t:arrived(first), again = again, called = called }
end

---A client that is still waiting may yet ask again, since no time is set for that.
---@param t Context
---@param server Server
---@param losses Loss[]
local function judge_reissues(t, server, losses)
  local resumption = values.filter(server.calls, function(call)
    return call.headers["last-event-id"]
  end)[1]
  local repeated = values.filter(losses, function(loss)
    return loss.again and values.same(loss.again.id, loss.first.id)
  end)[1]
  local loss = repeated or losses[#losses]
  if loss.called.timed_out and not (loss.again or resumption) then
    t:skip("needs a client that asks again or gives up within --timeout; this one was still waiting")
  end
  t:check(REISSUED, loss.first, resumption or loss.again, loss.called)
    :that(not resumption, "no attempt to resume", "a request with Last-Event-ID")
    :that(not repeated, "a new id", "the same id")
end

return scenario {
  title = "A request's stream ends, or is cut, without the response",
  since = "2025-03-26",
  widened = { added = 3, since = "2024-11-05" },
  transport = "http",
  checks = { "http:stream:lost-request-reissued", "jsonrpc:request:fails-when-lost" },
  run = function(t)
    automated(t, "tell whether the call fails")
    local server, losses = t:server(), {}

    for i, ending in ipairs({ "finish", "cut" }) do
      losses[i] = lose_call(t, server, ending)
      local called = losses[i].called
      t:check("jsonrpc:request:fails-when-lost", losses[i].first, called)
        :that(not called.timed_out, "the request again, or an error for the caller", called:describe())
      if called.timed_out then
        break
      end
    end

    if protocol.is_modern(t.revision) then
      judge_reissues(t, server, losses)
    end
  end,
}
