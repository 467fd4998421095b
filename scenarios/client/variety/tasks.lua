local Receiving = require("scenarios.lib.variety.receiver")
local Scripted = require("scenarios.lib.tasks.scripted")
local difference = require("scenarios.lib.variety.payload")
local samples = require("harness.lua.mcp.variations.samples")
local variations = require("harness.lua.mcp.variations")
local variety = require("scenarios.lib.variety")

local at = variations.at

---The extension has no shapes, and 2025-11-25 has the same members under other names.
---@param ttl string
---@param interval string
---@return Variation[] variations of a task's state
local function of_state(ttl, interval)
  return values.join(
    at("member", { ttl }, { [ttl .. " = null"] = json.null, [ttl .. " beyond 32 bits"] = 1 << 33 }),
    { { name = interval .. " left out", kind = "member", path = { interval } } },
    at("member", { "statusMessage" }, { ["a statusMessage"] = samples.TEXT, ["an empty statusMessage"] = "" }),
    at("member", { "createdAt" }, { ["a time with an offset"] = os.date("!%Y-%m-%dT%H:%M:%S.123456+00:00") }),
    at("member", { "taskId" }, { ["a taskId of digits"] = "0", ["a taskId beyond ASCII"] = "t\u{E2}che/1 2" }),
    at("unknown", { samples.UNKNOWN_MEMBER }, { ["an unknown member"] = samples.OBJECT })
  )
end

---@param t Context
---@param group Variation[]
---@param timeout_ms number
---@return Attempt
local function run_task(t, group, timeout_ms)
  -- It has ended by the first poll, so that the client's own interval is waited out once at most.
  local task = Scripted.new(t, { steps = { Scripted.COMPLETED }, id = variations.apply({}, group).taskId })
  function task.state()
    return variations.apply(Scripted.state(task), group)
  end
  local server = task:server()
  local connection = task:connect(server)
  local call = connection:send("tools/call", Scripted.CALL, { task = true })
  local attempt = Receiving.outcome_of(call, timeout_ms)
  attempt.problem = attempt.problem or difference(Scripted.DONE, call.result)
  attempt.cited[2] = server:received("tools/call")[1]
  connection:close()
  if not task.is_started and call.ok then
    t:skip("needs the client to ask for a task")
  end
  return attempt
end

return scenario {
  title = "The state of a task comes in every legal form",
  since = "2025-11-25",
  added = 3,
  circumstances = false,
  checks = variety.checks({ "member", "unknown" }),
  run = function(t)
    Receiving.demand_driver(t)
    local all = protocol.is_modern(t.revision) and of_state("ttlMs", "pollIntervalMs")
      or of_state("ttl", "pollInterval")
    local function try(group, timeout_ms)
      return run_task(t, group, timeout_ms)
    end

    variety.control(t, "a task", try)
    variety.try(t, "a task", all, try)
  end,
}
