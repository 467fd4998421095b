-- Plays a scenario against a program that has no driver.
local Context = require("harness.lua.scenario.context")
local HostContext = require("harness.lua.commands.client.host.context")
local execute = require("harness.lua.scenario.execute")
local features = require("harness.lua.commands.client.host.features")
local launch = require("harness.lua.commands.client.host.launch")
local official = require("harness.lua.commands.client.official.contract")
local values = require("harness.lua.core.values")

---@param measured Measured
---@return Chooser
local function the_command(measured)
  return function(t, options, wish)
    local function start(server)
      return launch.start(t, launch.filled_in(t.job, server))
    end
    local will_do = not HostContext.order_in(options)
      and (not wish or values.has(measured.conduct.methods, wish.method))
    return will_do and { conduct = measured.conduct, start = start } or nil
  end
end

---@type Player
return function(job, file, begin)
  local run, declared = job.run, assert(file.declared)
  local case = run.case and declared.cases[run.case] or {}
  local measured = values.get(job.subject.measured, run.transport, run.revision) or { features = {} }
  local chooser = job.official_driver and official.chooser(measured, case.official or declared.official)
    or the_command(measured)
  local t = HostContext.of(Context.new(job, begin(), run.revision, run.transport), chooser, measured.features)
  t.streams = measured.streams
  local give_back
  local failure = execute(t, file, function()
    local lack = not measured.conduct
        and ("the program does not speak %s on %s"):format(run.revision, run.transport)
      or features.lack(t, declared, case)
    if lack then
      t:skip(lack)
    end
    -- A program that opens a browser awaits the redirect on a port of its own, which is often a fixed one.
    give_back = t:has("oauth-browser") and run.name:find("^client/auth/") and launch.take_turn(job)
    if (measured.conduct.status or 0) ~= 0 then
      t:miss(
        ("the program exits with status %d even if the server behaves well"):format(measured.conduct.status)
      )
    end
  end)
  if give_back then
    give_back()
  end
  t:record_passes()
  return failure
end
