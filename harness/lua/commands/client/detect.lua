-- Detects what a client speaks: reads its driver's announcement, and sees that it does talk to a server.
local Driver = require("harness.lua.scenario.driver")
local check_steps = require("harness.lua.commands.client.driver_check.steps")
local errors = require("harness.lua.core.errors")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@param t Context
---@param transports string[]
local function demand_traffic(t, transports)
  local outcome
  for _, transport in ipairs(transports) do
    t.transport = transport
    local server = t:server({ era = "dual" })
    outcome = t.subject:connect(server):request("tools/list")
    t.subject:close_all()
    if server.calls[1] then
      return
    end
  end
  if outcome then
    errors.raise({
      message = "the driver was told to connect and list tools, but nothing reached the server; it reported "
        .. outcome:describe(),
    })
  end
end

---Such a mistake would show in every scenario, as a failure of the client.
---@param t Context
local function demand_sound_reports(t)
  for _, step in ipairs(check_steps) do
    local _, mistake = errors.try(step.is_essential and step.run or function() end, t)
    t.subject:close_all()
    if type(mistake) == "string" then
      errors.raise({
        message = ("the driver has a mistake, and --check-driver may find more. %s"):format(mistake),
      })
    end
  end
end

---@param t Context
---@return Subject
---@return KeptDriver?
return function(t)
  t.subject = Driver.start(t)
  local hello = t.subject.hello
  local revisions = values.filter(protocol.REVISIONS, function(revision)
    return values.has(hello.revisions, revision)
  end)
  if not revisions[1] then
    errors.raise({
      message = ("the driver announces the revisions %s, and mcpspar judges only %s"):format(
        values.show(hello.revisions),
        table.concat(protocol.REVISIONS, ", ")
      ),
    })
  end
  t.revision = revisions[1]
  demand_traffic(
    t,
    values.filter(hello.transports, function(transport)
      return not t.job.transports[1] or values.has(t.job.transports, transport)
    end)
  )

  demand_sound_reports(t)

  local claimed = values.filter(hello.features, tostring)
  local spans_eras = protocol.is_modern(revisions[1]) and not protocol.is_modern(revisions[#revisions])
  if spans_eras and values.has(claimed, "mode-auto") then
    claimed[#claimed + 1] = "dual-era"
  end
  local features = {}
  for _, revision in ipairs(revisions) do
    features[revision] = claimed
  end
  return {
    name = hello.name,
    version = hello.version,
    revisions = revisions,
    transports = hello.transports,
    features = features,
  },
    t.subject:keep()
end
