local inputs = require("harness.lua.mcp.inputs")
local mrtr = require("scenarios.lib.mrtr")
local work = require("scenarios.lib.work")

---Each flow has a state and an input key of its own name. A bystander has no flow.
---@param call ServerCall
---@return string?
local function flow_of(call)
  return values.get(call.params, "arguments", "flow")
end

---@param t Context
---@param call ServerCall
local function check_keeps_to_itself(t, call)
  local flow, state = flow_of(call), call.params.requestState
  local check = t:check("mrtr:retry:no-leak", call)
  check:value(state == nil or state == flow, "no other request's state", "requestState", state)
  for _, key in ipairs(values.keys(values.object(call.params.inputResponses))) do
    check:value(key == flow, "no other request's answers", "an answer to", key)
  end
end

return scenario {
  title = "Two calls of one tool await input while other requests are made",
  needs = { "elicitation" },
  added = 1,
  checks = { "mrtr:retry:no-leak" },
  cases = mrtr.both_ways({ overlapping = {} }),
  run = function(t, case)
    local server, asked, held, released = t:server(), {}, 0, false
    work.declare(server, "flow")
    server:on(flow_of, function(call)
      local flow = assert(flow_of(call))
      if not asked[flow] then
        asked[flow] = true
        return mrtr.asks({ inputRequests = { [flow] = inputs.CONFIRM }, requestState = flow })(call)
      end
      held = held + 1
      t:wait(function()
        return released
      end, 3 * t.timeout_ms)
      call:default()
    end)
    local connection = mrtr.connect(t, server, case.manual)
    local function send(flow)
      local params = { name = "test_simple_text", arguments = { flow = flow } }
      return connection:send("tools/call", params, { manual = case.manual })
    end

    -- Both flows stay open, with the caller or with the server, while the bystanders go by.
    local a, b = send("a"), send("b")
    local are_both_open = t:wait(function()
      return held + (a.report and 1 or 0) + (b.report and 1 or 0) == 2
    end)
    if not (are_both_open and asked.a and asked.b and send(nil):wait().ok) then
      t:skip("needs a client whose requests can overlap")
    end
    connection:try("prompts/get", mrtr.PARAMS["prompts/get"])
    released = true
    mrtr.follow(connection, a, case.manual)
    mrtr.follow(connection, b, case.manual)
    send(nil):wait()

    for _, call in ipairs(server:received("*")) do
      check_keeps_to_itself(t, call)
    end
  end,
}
