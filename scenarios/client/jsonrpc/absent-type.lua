local driven = require("scenarios.lib.driven")
local mrtr = require("scenarios.lib.mrtr")
local work = require("scenarios.lib.work")

local ID = "jsonrpc:result:absent-type-alike"

return scenario {
  title = "A modern server leaves resultType out of the result of a call, a prompt and a read",
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    driven(t, "tell which results reach the application")
    local taken, refused, arrived = nil, nil, 0
    for _, method in ipairs(values.keys(mrtr.PARAMS)) do
      -- A client that refuses it may give its connection up.
      local server = t:server():on(method, rpc.deliberate(work.with_members({ resultType = false })))
      local outcome = work.begin(t, server):try(method, mrtr.PARAMS[method])
      if server:received(method)[1] then
        arrived = arrived + 1
        taken, refused = outcome.ok and outcome or taken, not outcome.ok and outcome or refused
      end
    end
    if arrived < 2 then
      t:skip("needs a client that makes at least two of those requests")
    end
    local check = t:check(ID, taken):that(true, "one way with all")
    if taken and refused then
      check:succeeded(refused, ("like %s, %s"):format(taken.sent.message.method, refused.sent.message.method))
    end
  end,
}
