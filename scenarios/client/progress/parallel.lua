local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")

return scenario {
  title = "Two calls get progress in turn, amid some for an unknown token and for a call that is over",
  since = "2024-11-05",
  checks = { "progress:token:tracked", "progress:token:unique" },
  -- An SDK may report an input round as progress of its own.
  circumstances = { except = { "retry" } },
  run = function(t)
    driven(t, "report the progress")
    local server, connection = held_calls.setting(t)
    local first, first_call = held_calls.start(t, server, connection, { progress = true })
    local second, second_call = held_calls.start(t, server, connection, { progress = true })
    local token = first_call.meta.progressToken
    if token == nil or values.same(token, second_call.meta.progressToken) then
      second_call:default()
      first_call:default()
      t:skip("needs a client that gives each call a progress token of its own")
    end
    local function finish(outcome, call, done)
      held_calls.report(call, done)
      -- Whether progress that comes with the response is delivered is another scenario's matter.
      t:wait(function()
        return values.has(held_calls.progress_seen(first), done)
          or values.has(held_calls.progress_seen(second), done)
      end)
      call:default()
      outcome:wait()
    end

    second_call.deliberate = true
    held_calls.report(second_call, 10, "mcpspar-unknown")
    finish(first, first_call, 1)
    held_calls.report(second_call, 11, token)
    -- The rules see whether its token or its id is made from the number of calls that are under way.
    local third = t:catalogue_has(3) and { held_calls.start(t, server, connection, { progress = true }) }
    finish(second, second_call, 2)
    if third then
      third[2]:default()
      third[1]:wait()
    end

    t:check("progress:token:tracked")
      :succeeded(first)
      :succeeded(second)
      :equal(held_calls.progress_seen(first), { 1 }, "the first call's progress")
      :equal(held_calls.progress_seen(second), { 2 }, "the second call's progress")
  end,
}
