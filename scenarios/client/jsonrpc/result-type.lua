local work = require("scenarios.lib.work")

return scenario {
  title = "A result that is otherwise whole has a resultType that nobody has defined",
  checks = { "jsonrpc:result:unknown-type-invalid" },
  cases = {
    invented = { type = "deferred" },
    ["wrong-case"] = { type = "Complete" },
    empty = { type = "" },
  },
  run = function(t, case)
    local server = t:server()
    local connection = work.begin(t, server)
    t:control(work.call(connection))

    local called = work.call_answered_by(t, server, connection, function(call, text)
      call.responder:deliver(text, { is_last = true, deliberate = true })
    end, values.merge(work.AWKWARD_RESULT, { resultType = case.type }))

    t:check("jsonrpc:result:unknown-type-invalid"):failed(called)
  end,
}
