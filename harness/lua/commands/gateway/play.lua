-- Plays a scenario against a gateway.
local GatewayContext = require("harness.lua.commands.gateway.context")
local coroutines = require("harness.lua.core.coroutines")
local execute = require("harness.lua.scenario.execute")

---@type Player
return function(job, file, begin)
  local t = GatewayContext.new(job, begin(), job.run.revision)
  local failure = execute(t, file, function() end)
  local _, trouble = coroutines.run(function()
    t:stop_gateway()
  end)
  return failure or trouble
end
