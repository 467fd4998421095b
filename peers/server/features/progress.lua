-- Tools that take time: they report progress, or run until they are cancelled.
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local values = require("harness.lua.core.values")

local LONGEST_RUN_MS = 30000
local KEYED = {
  inputSchema = { type = "object", properties = { key = { type = "string" } }, required = { "key" } },
}

local progress = {}

---@param call ServerCall
---@param done number of 100
local function report(call, done)
  if call.meta.progressToken ~= nil then
    call:notify(
      "notifications/progress",
      { progressToken = call.meta.progressToken, progress = done, total = 100 }
    )
  end
end

---@param call ServerCall
local function report_thrice(call)
  for done = 0, 100, 50 do
    report(call, done)
  end
  call:result(builders.tool_result("done"))
end

---@param call ServerCall
---@return table<string, string> states of the slow runs
---@return string key
local function runs_of(call)
  call.server.state.slow_runs = call.server.state.slow_runs or {}
  return call.server.state.slow_runs, tostring(values.get(call.params, "arguments", "key"))
end

---@param call ServerCall
---@return boolean? is_cancelled
function progress.await_cancellation(call)
  return coroutines.wait(function()
    return not call:is_open()
  end, LONGEST_RUN_MS)
end

---@param call ServerCall
local function run_slowly(call)
  local runs, key = runs_of(call)
  runs[key] = "running"
  report(call, 0)
  local is_cancelled = progress.await_cancellation(call)
  runs[key] = is_cancelled and "stopped" or "finished"
  if not is_cancelled then
    call:result(builders.tool_result("finished"))
  elseif call.http then
    call.http:finish()
  end
end

---@param call ServerCall
local function tell_state(call)
  local runs, key = runs_of(call)
  call:result(builders.tool_result(runs[key] or "unknown"))
end

---@param call ServerCall
local function withdraw_ping(call)
  if not call.modern then
    local id = "withdrawn-" .. call.server.recorder:new_id()
    call:send({ jsonrpc = "2.0", id = id, method = "ping", params = { _meta = { progressToken = id } } })
    call:notify("notifications/cancelled", { requestId = id })
  end
  call:result(builders.tool_result("withdrawn"))
end

progress.tools = {
  test_tool_with_progress = builders.tool(report_thrice),
  test_slow_tool = builders.tool(run_slowly, KEYED),
  test_slow_tool_state = builders.tool(tell_state, KEYED),
  test_withdrawn_ping = builders.tool(withdraw_ping),
}

return progress
