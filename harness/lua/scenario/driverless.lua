-- The `t` of a scenario that has no driver's reports. A chain of assertions may come to something that
-- only those could show, so its passes are held back until it is known to stand.
local Context = require("harness.lua.scenario.context")

---@class Driverless: Context
---@field passes { event: Event, chain: Check }[]
local Driverless = setmetatable({}, Context)
Driverless.__index = Driverless

---@param event Event
---@param chain Check
function Driverless:record_check(event, chain)
  if event.ok then
    table.insert(self.passes, { event = event, chain = chain })
  else
    Context.record_check(self, event, chain)
  end
end

---@return boolean
function Driverless:has_reached_check()
  self:record_passes()
  return self.has_checked == true
end

function Driverless:record_passes()
  for _, pass in ipairs(self.passes) do
    if not pass.chain.is_void then
      Context.record_check(self, pass.event, pass.chain)
    end
  end
  self.passes = {}
end

return Driverless
