-- Legal servers that do something else before each answer.
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local hosting = require("peers.tasks.hosting")
local logs = require("harness.lua.mcp.logs")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local BUSY = "busy"

---The fixtures that give out a state of their own are left alone when that comes back.
local function sheds_load(usual, call)
  if call.modern and call.params.requestState == nil then
    return call:result({ resultType = "input_required", requestState = BUSY })
  elseif call.modern and type(call.params.requestState) ~= "string" then
    return call:error(protocol.INVALID_PARAMS)
  elseif call.params.requestState == BUSY then
    call.params = values.merge(call.params)
    call.params.requestState = nil
  end
  usual(call)
end

return {
  {
    name = "has each call, prompt and read come back with a state first",
    revision = protocol.MODERN,
    apply = function()
      for _, method in ipairs({ "tools/call", "prompts/get", "resources/read" }) do
        serving.method(method, sheds_load)()
      end
    end,
  },
  {
    name = "makes a task of each result, if the client takes tasks",
    scenario = { "server/tools", "server/stateless" },
    revision = protocol.MODERN,
    transport = "stdio",
    apply = serving.method("tools/call", function(usual, call)
      if hosting.wants_task(call) and call.params.name ~= "greet" then
        function call.result(_, result)
          call.result = nil
          if result.resultType then
            return call:result(result)
          end
          hosting.start(call, function()
            return { result = result }
          end)
        end
      end
      usual(call)
    end),
  },
  {
    name = "logs before each answer to a request that asks for logs",
    scenario = { "server/logging", "server/progress", "server/jsonrpc", "server/subscriptions" },
    revision = protocol.MODERN,
    apply = edits.wrapping(features, "offer", function(original, hook, call)
      local level = hook == "intercept"
        and call.method ~= "subscriptions/listen"
        and call.meta[logs.LEVEL_KEY]
      local is_answered = original(hook, call)
      if level == "debug" and not is_answered then
        call:notify(logs.METHOD, { level = level, data = "serving" })
      end
      return is_answered
    end),
  },
  {
    name = "has the client poll for each response",
    revision = tasks.REVISION,
    transport = "http",
    apply = edits.wrapping(features, "offer", function(original, hook, call)
      local is_polled = hook == "intercept"
        and not call.modern
        and call.http
        and not call.sse
        and call:session()
      local is_answered = original(hook, call)
      if is_polled and not is_answered and not call.method:find("^tasks/") then
        local stream = call:make_resumable()
        stream:prime()
        stream:suspend(1)
        coroutines.wait(function()
          return not stream.exchange.closed or call.message.cancelled
        end)
      end
      return is_answered
    end),
  },
}
