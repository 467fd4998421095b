-- Runs of the fixture test_slow_tool, whose state the fixture test_slow_tool_state tells.
local event_loop = require("native.io")
local values = require("harness.lua.core.values")

local LONGEST_PAUSE_MS = 200

---@class SlowWork
---@field t Context
---@field client Client
---@field key string
---@field token string|integer for its progress
---@field call Call
---@field asked Call the latest question about its state
local SlowWork = {}
SlowWork.__index = SlowWork

---@param t Context
---@param client Client
---@param id string|integer of the request
---@param meta? table in place of a progress token
---@return SlowWork work that is running
function SlowWork.start(t, client, id, meta)
  -- A server on HTTP is shared with the runs of other workers.
  local key = ("%s %s %.6f"):format(t.revision, id, event_loop.now())
  -- A report with no total may take another path than those of other fixtures, so the token has each type here too.
  local token = t:catalogue_has(3) and math.type(id) and math.random(1 << 29, 1 << 30) or key
  local params = {
    name = "test_slow_tool",
    arguments = { key = key },
    _meta = values.merge(meta or { progressToken = token }),
  }
  local self = setmetatable({ t = t, client = client, key = key, token = token }, SlowWork)
  params._meta = next(params._meta) and params._meta or nil
  self.call = client:send("tools/call", params, { id = id })
  if self:state_after("unknown") ~= "running" then
    t:skip("needs test_slow_tool to run until it is cancelled, and test_slow_tool_state to say so")
  end
  return self
end

---@return any
function SlowWork:state()
  local params = { name = "test_slow_tool_state", arguments = { key = self.key } }
  self.asked = self.t:control(self.client:request("tools/call", params))
  return values.get(self.asked.result, "content", 1, "text")
end

---Nothing announces a change, so this asks until there is one, or the time is up.
---@param earlier string
---@return any state
function SlowWork:state_after(earlier)
  local deadline, pause_ms, state = event_loop.now() + self.t.timeout_ms, 1, self:state()
  while state == earlier and event_loop.now() < deadline do
    self.t:pause(pause_ms)
    pause_ms, state = math.min(pause_ms * 2, LONGEST_PAUSE_MS), self:state()
  end
  return state
end

return SlowWork
