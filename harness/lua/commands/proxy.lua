-- The "proxy" job: stands between a real client and a real server, and judges both.
local Capture = require("harness.lua.commands.capture")
local Injector = require("harness.lua.commands.proxy.injector")
local catalogue = require("harness.lua.rules.catalogue")
local coroutines = require("harness.lua.core.coroutines")
local loader = require("harness.lua.scenario.loader")
local url = require("harness.lua.core.url")

---@param job Job
---@return table
return function(job)
  local requirements = catalogue.built_in()
  loader.load_for(job, requirements)
  local script, mistake = Injector.load(job.inject)
  if mistake then
    return { mistake = mistake }
  end
  local transport = job.url and "http" or "stdio"
  local capture = Capture.live(job, requirements, {
    scenario = "proxy",
    role = "both",
    transport = transport,
    origin = job.url and url.split(job.url).origin,
    endpoint = job.url and url.split(job.url).path,
  })
  local injector = script and Injector.new(script, capture.recorder)
  local _, failure = coroutines.run(function()
    mistake = require("harness.lua.commands.proxy." .. transport)(capture, injector, Capture.watch_signals())
  end)
  return mistake and { mistake = mistake } or capture:conclude({ error = failure and failure.message })
end
