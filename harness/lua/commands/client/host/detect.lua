-- Detects what a program with no driver speaks and does, by running it against well-behaved servers.
local Flow = require("peers.oauth.flow")
local TrafficLog = require("harness.lua.trace.traffic_log")
local conduct = require("harness.lua.commands.client.host.conduct")
local errors = require("harness.lua.core.errors")
local features = require("harness.lua.commands.client.host.features")
local fixtures = require("peers.server.features").fixtures
local json = require("native.json")
local launch = require("harness.lua.commands.client.host.launch")
local protocol = require("harness.lua.mcp.protocol")
local url = require("harness.lua.core.url")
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

---@param seen Observation
---@return integer rank of how far it got
local function progress(seen)
  local learned = seen.conduct
  return (seen.revision and 1 or 0)
    + #learned.methods
    + (seen.revision and (learned.status or 0) == 0 and 1 or 0)
end

---Tries what may suit a program that did not get far: another transport or framing, and familiar tools.
---@param job Job
---@param transport "http"|"stdio"
---@return Observation
---@return Control
local function first_contact(job, transport)
  local control = { transport = transport, start = start }
  local seen = conduct.observe(job, control)
  local function try(is_called_for, change)
    local changed = is_called_for and values.merge(control, change, { stays = not seen.conduct.status })
    local other = changed and conduct.observe(job, changed)
    if other and progress(other) > progress(seen) then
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
  return seen, values.merge(control, { names = seen.conduct.names, stays = not seen.conduct.status })
end

---@param job Job
---@param control Control
---@param first Observation
---@param revision string
---@return Observation? seen if it does its work with a server of only that revision
local function observe_at(job, control, first, revision)
  local only = protocol.is_modern(revision) and { era = "modern" }
    or { era = "legacy", legacy_versions = { revision } }
  local seen = conduct.observe(job, values.merge(control, { server = values.merge(control.server, only) }))
  local has_worked = values.filter(seen.run.work, function(call)
    return values.get(call.message, "response", "result")
  end)[1] or not first.conduct.last and seen.conduct.status == first.conduct.status and seen.run.server:received(
    "notifications/initialized"
  )[1]
  seen.conduct.calls_each = first.conduct.calls_each
  return has_worked and seen or nil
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
  local is_modern = protocol.is_modern(first.revision)
  local legacy_only = values.merge(control, { server = values.merge(control.server, { era = "legacy" }) })
  local other = is_modern and conduct.observe(job, legacy_only)
  local asked = other and other.revision or first.revision
  local own = protocol.is_known(asked) and not protocol.is_modern(asked) and asked
  if is_modern then
    found[own or asked] = own and observe_at(job, control, first, own) or found[asked]
  else
    found[protocol.MODERN] = observe_at(job, control, first, protocol.MODERN)
  end
  local older = values.filter(protocol.LEGACY_REVISIONS, function(revision)
    return found[own] and protocol.is_later(own, revision)
  end)
  -- One that takes any counter-offer has not looked at it, and speaks none of them.
  for i, revision in
    ipairs(older[1] and not observe_at(job, control, first, NO_SUCH_REVISION) and older or {})
  do
    if job.revisions and values.has(job.revisions, revision) or not job.revisions and i == 1 then
      found[revision] = observe_at(job, control, first, revision)
    else
      table.insert(untried, revision)
    end
  end
  return found, untried
end

---@param job Job
---@param control Control
---@param revision string
---@return table<string, any> features
local function authorization(job, control, revision)
  local flow
  local function protect(_, t)
    t.revision = revision
    flow = Flow.new(
      t,
      { server = control.server, issuer = { metadata = { client_id_metadata_document_supported = true } } }
    )
    return flow.server
  end
  conduct.observe(job, values.merge(control, { prepare = protect, stays = false }))
  return {
    ["oauth"] = flow:paths()[1],
    ["oauth-completes"] = flow:admitted(),
    ["oauth-client-metadata"] = url.parse(values.get(flow:first("authorize"), "params", "client_id")),
  }
end

---@param job Job
---@param control Control
---@param first Observation
---@return table<string, Measured> by_revision
---@return string[] untried
local function measure(job, control, first)
  local found, untried = survey(job, control, first)
  local revisions, measured = values.keys(found), {}
  local on_error = conduct.on_error(job, first)
  local shared = control.transport == "http" and authorization(job, control, first.revision) or {}
  local is_dual = protocol.is_modern(first.revision) and not protocol.is_modern(revisions[1])
  for revision, seen in pairs(found) do
    local shown = values.merge(features.shown_by(seen), shared, {
      ["dual-era"] = is_dual,
      ["http-sse"] = values.get(control.server, "sse"),
      ["mode-auto"] = is_dual or nil,
    })
    seen.conduct.on_error = on_error
    measured[revision] = {
      conduct = seen.conduct,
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
  local job, shown, untried, first = t.job, {}, {}, nil
  local subject = { transports = json.array(), features = {}, measured = {} }
  local transports = values.filter(launch.transports(job.command), function(transport)
    return not job.transports[1] or values.has(job.transports, transport)
  end)
  for _, transport in ipairs(transports) do
    local seen, control = first_contact(job, transport)
    first = first and first.revision and first or seen
    if seen.revision then
      table.insert(subject.transports, transport)
      subject.measured[transport], untried = measure(job, control, seen)
    end
    for revision, measured in pairs(subject.measured[transport] or {}) do
      shown[revision] = table.move(
        measured.features,
        1,
        #measured.features,
        #(shown[revision] or {}) + 1,
        shown[revision] or {}
      )
      subject.features[revision] = features.not_ruled_out(shown[revision])
    end
  end
  if not first.revision then
    give_up(t, first)
  end
  local name, version = values.get(first.info, "name"), values.get(first.info, "version")
  return values.merge(subject, {
    name = type(name) == "string" and name or job.command[1],
    version = type(version) == "string" and version or "",
    revisions = values.filter(protocol.REVISIONS, function(revision)
      return shown[revision]
    end),
    unsurveyed = untried[1] and untried,
  })
end
