-- Detects what a program with no driver speaks and does, by running it against well-behaved servers.
local TrafficLog = require("harness.lua.trace.traffic_log")
local conduct = require("harness.lua.commands.client.host.conduct")
local errors = require("harness.lua.core.errors")
local features = require("harness.lua.commands.client.host.features")
local fixtures = require("peers.server.features").fixtures
local json = require("native.json")
local lacks = require("harness.lua.commands.client.lacks")
local launch = require("harness.lua.commands.client.host.launch")
local protocol = require("harness.lua.mcp.protocol")
local traits = require("harness.lua.commands.client.host.traits")
local values = require("harness.lua.core.values")

local NO_SUCH_REVISION = "1999-01-01"

---What detection hands on to the scenario runs, by transport and revision.
---@class Measured
---@field conduct Conduct
---@field features string[]
---@field streams? boolean

---@param t Context
---@param server Server
---@return Process
local function start(t, server)
  return launch.start(t, launch.filled_in(t.job, server))
end

---Tries what may suit a program that did not get far: another transport or framing, and familiar tools.
---@param job Job
---@param transport "http"|"stdio"
---@return Observation
local function first_contact(job, transport)
  local control = { transport = transport, start = start }
  local seen = conduct.observe(job, control)
  local function try(is_called_for, change)
    local changed = is_called_for and values.merge(control, change, { stays = not seen.conduct.status })
    local other = changed and conduct.observe(job, changed)
    if other and conduct.progress(other) > conduct.progress(seen) then
      seen, control = other, changed
    end
  end
  local oldest = { era = "legacy", sse = true, legacy_versions = { protocol.newest_with("http_sse") } }
  try(not seen.revision and seen.run.server:fetched("GET")[1], { server = oldest })
  try(
    transport == "http" and seen.revision and (not seen.conduct.last or (seen.conduct.status or 0) ~= 0),
    { server = { stream = true } }
  )
  local familiar = values.keys(values.merge(fixtures.tools, { add_numbers = true }))
  local methods = seen.conduct.methods
  try(
    values.has(methods, "tools/list") and not values.has(methods, "tools/call"),
    { names = { ["tools/call"] = familiar } }
  )
  seen.control = values.merge(control, { names = seen.conduct.names, stays = not seen.conduct.status })
  return seen
end

---A program is judged at the revision that it asks for in each era, and at one that it only accepts as a
---counter-offer. Each further one would cost as much again and show little, so those have to be asked for.
---@param job Job
---@param control Control
---@param first Observation
---@return table<string, Observation> by_revision
---@return string[] untried
local function survey(job, control, first)
  local found, untried = { [first.revision] = first }, {}
  if values.get(control.server, "sse") then
    return found, untried
  end
  local other =
    conduct.observe_with(job, control, { era = protocol.is_modern(first.revision) and "legacy" or "modern" })
  if other and not found[other.revision] then
    found[other.revision] = other
  end
  local oldest = values.keys(found)[1]
  for i, revision in
    ipairs(values.filter(protocol.LEGACY_REVISIONS, function(revision)
      return not protocol.is_modern(oldest) and protocol.is_later(oldest, revision)
    end))
  do
    if not (job.revisions and values.has(job.revisions, revision) or not job.revisions and i == 1) then
      table.insert(untried, revision)
    -- One that takes any counter-offer has not looked at it, and speaks none of them.
    elseif conduct.observe_with(job, control, { era = "legacy", legacy_versions = { NO_SUCH_REVISION } }) then
      return found, {}
    else
      found[revision] = conduct.observe_with(job, control, { era = "legacy", legacy_versions = { revision } })
    end
  end
  return found, untried
end

---@param job Job
---@param first Observation
---@return { conduct: table, features: table } own what is the program's own doing, whatever the transport
local function learn_own(job, first)
  return {
    conduct = { on_error = conduct.on_error(job, first), fills = traits.fills_arguments(job, first) },
    features = traits.undeclared_input(job, first),
  }
end

---@param job Job
---@param first Observation
---@param own { conduct: table, features: table }
---@return table<string, Measured> by_revision
---@return string[] untried
local function measure(job, first, own)
  local control, shared, measured = first.control, own.features, {}
  local found, untried = survey(job, control, first)
  local has_legacy = not protocol.is_modern(values.keys(found)[1])
  local is_dual, has_only_sse =
    has_legacy and protocol.is_modern(first.revision), values.get(control.server, "sse")
  if control.transport == "http" then
    local falls_back = has_legacy and not has_only_sse and traits.falls_back_to_sse(job, first)
    shared = values.merge(shared, traits.authorization(job, first), { ["sse-fallback"] = falls_back })
  end
  for revision, seen in pairs(found) do
    local shown = values.merge(features.shown_by(seen), shared, {
      ["dual-era"] = is_dual,
      ["http-sse"] = has_only_sse,
      ["mode-auto"] = is_dual or nil,
    })
    -- One that never exits was watched for longest the first time.
    local learned = values.merge(control.stays and first.conduct or seen.conduct, own.conduct)
    measured[revision] = {
      conduct = learned,
      features = features.names(shown),
      streams = values.get(control.server, "stream"),
    }
  end
  return measured, untried
end

---@param t Context
---@param seen Observation
local function give_up(t, seen)
  local exit = seen.run.process.exit
  t.recorder.output = seen.run.t.recorder.output
  errors.raise({
    message = exit and ("the program %s, and had sent the server no message"):format(TrafficLog.exit(exit))
      or ("the program sent the server no message within %g s"):format(t.job.startup_ms / 1000),
  })
end

---@param t Context
---@return Subject
return function(t)
  local job, untried, first, own = t.job, {}, nil, nil
  local subject = { transports = json.array(), features = {}, measured = {} }
  local transports = values.filter(launch.transports(job.command), function(transport)
    return not job.transports[1] or values.has(job.transports, transport)
  end)
  for _, transport in ipairs(transports) do
    local seen = first_contact(job, transport)
    first = first and first.revision and first or seen
    if seen.revision then
      table.insert(subject.transports, transport)
      own = own or learn_own(job, seen)
      subject.measured[transport], untried = measure(job, seen, own)
    end
    for revision, measured in pairs(subject.measured[transport] or {}) do
      subject.features[revision] = features.not_ruled_out(measured.features, subject.features[revision])
    end
  end
  if not first.revision then
    give_up(t, first)
  end
  subject.lacking = lacks.of(features.ruled_out(subject.features), "the program does not declare %s")
  local name, version = values.get(first.info, "name"), values.get(first.info, "version")
  return values.merge(subject, {
    name = type(name) == "string" and name or job.command[1],
    version = type(version) == "string" and version or "",
    revisions = values.filter(protocol.REVISIONS, function(revision)
      return subject.features[revision]
    end),
    unsurveyed = untried[1] and untried,
  })
end
