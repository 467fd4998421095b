-- Has a legacy server make requests of a client, one after another, in the course of a tool call.
local values = require("harness.lua.core.values")
local work = require("scenarios.lib.work")

---Makes a request, and gives the client's next response, whatever its id.
---@alias Ask fun(id: any, method: string, timeout_ms?: number): Message?

---@param t Context
---@param questions fun(ask: Ask)
return function(t, questions)
  local server = t:server()
  local responses, is_over = work.responses_to(server), false
  server:once("tools/call", function(call)
    local session = values.get(t.circumstances, "get-stream") and call:session()
    call.deliberate = true
    questions(function(id, method, timeout_ms)
      local before, outlet = #responses, session and session:outlet() or call
      outlet.deliberate = true
      outlet:send({ jsonrpc = "2.0", id = id, method = method })
      return t:wait(function()
        return responses[before + 1]
      end, timeout_ms)
    end)
    is_over = true
    call:default()
  end)

  work.call((work.begin(t, server)))

  t:arrived(server:received("tools/call")[1])
  t:wait(function()
    return is_over
  end)
end
