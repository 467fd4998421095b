-- Detects what a driver of the official suite does for each of its scenario names, at each revision.
local TrafficLog = require("harness.lua.trace.traffic_log")
local conduct = require("harness.lua.commands.client.host.conduct")
local contract = require("harness.lua.commands.client.official.contract")
local errors = require("harness.lua.core.errors")
local features = require("harness.lua.commands.client.host.features")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- The contract has a name for each of these. A driver that lacks one exits without a request.
local PROMISED = {
  ["oauth"] = true,
  ["oauth-client-metadata"] = true,
  ["oauth-client-secret"] = true,
  ["oauth-completes"] = true,
  ["oauth-enterprise"] = true,
  ["oauth-pre-registered"] = true,
  ["oauth-private-key-jwt"] = true,
}

---@param job Job
---@param behaviour Behaviour
---@param revision string
---@return Observation
local function observe(job, behaviour, revision)
  local control = {
    transport = "http",
    server = { legacy_versions = not protocol.is_modern(revision) and { revision } or nil },
    names = { ["tools/call"] = behaviour.tools },
    start = function(t, server)
      return contract.start(t, server, behaviour.name, revision, contract.context(behaviour))
    end,
  }
  local seen = conduct.observe(job, control)
  seen.conduct.names["tools/call"] = behaviour.tools
  return seen
end

---@param seen Observation
---@param revision string
---@return boolean
local function has_worked(seen, revision)
  return seen.conduct.status == 0 and seen.conduct.last ~= nil and seen.revision == revision
end

---How errors show is the driver's own code, and so is learned once for all revisions.
---@param job Job
---@param plain Observation
---@param signs table<string, table> by name
---@return table measured
local function measure(job, plain, signs)
  local revision, behaviours = assert(plain.revision), {}
  local shown = values.merge(
    features.shown_by(plain),
    PROMISED,
    { ["mode-legacy"] = plain.opening == "initialize", ["mode-auto"] = plain.opening == "server/discover" }
  )
  for _, behaviour in ipairs(contract.BEHAVIOURS) do
    local seen = behaviour == contract.PLAIN and plain or observe(job, behaviour, revision)
    if has_worked(seen, revision) then
      signs[behaviour.name] = signs[behaviour.name] or conduct.on_error(job, seen)
      seen.conduct.on_error, behaviours[behaviour.name] = signs[behaviour.name], seen.conduct
      shown.elicitation = shown.elicitation or behaviour.answers
      shown["elicitation-defaults"] = shown["elicitation-defaults"] or behaviour.applies_defaults
    end
  end
  return { conduct = behaviours[contract.PLAIN.name], behaviours = behaviours, shown = shown }
end

---@param t Context
---@param seen Observation
local function give_up(t, seen)
  local exit = seen.run.process.exit
  t.recorder.output = seen.run.t.recorder.output
  errors.raise({
    message = ("given %s and a well-behaved server, the driver %s"):format(
      contract.PLAIN.name,
      not exit and "did not exit in time"
        or exit and exit.status ~= 0 and TrafficLog.exit(exit)
        or seen.conduct.last and "spoke no revision that it was told to"
        or "made no request"
    ),
  })
end

---@param t Context
---@return Subject
return function(t)
  local job, revisions, untried, plain = t.job, json.array(), json.array(), {}
  for _, revision in ipairs(protocol.REVISIONS) do
    -- The newest two that it speaks show whether it is of both eras, whichever are to be played.
    if revisions[2] and job.revisions and not values.has(job.revisions, revision) then
      table.insert(untried, revision)
    else
      plain[revision] = observe(job, contract.PLAIN, revision)
      revisions[#revisions + 1] = has_worked(plain[revision], revision) and revision or nil
    end
  end
  local first = plain[revisions[1]] or give_up(t, plain[protocol.MODERN])
  ---@cast first Observation
  local is_dual = first.opening == "server/discover" and revisions[2] ~= nil
  -- Such a driver disclaims nothing, so what it cannot be made to do is merely not exercised.
  local claimed = features.names(values.merge(features.all(), { ["dual-era"] = is_dual }))
  local subject, signs = { features = {}, measured = { http = {} } }, {}
  for _, revision in ipairs(revisions) do
    subject.features[revision] = claimed
    if not job.revisions or values.has(job.revisions, revision) then
      local measured = measure(job, plain[revision], signs)
      measured.features, measured.shown =
        features.names(values.merge(measured.shown, { ["dual-era"] = is_dual })), nil
      subject.measured.http[revision] = measured
    end
  end
  local name, version = values.get(first.info, "name"), values.get(first.info, "version")
  return values.merge(subject, {
    name = type(name) == "string" and name or job.command[1],
    version = type(version) == "string" and version or "",
    revisions = revisions,
    unsurveyed = untried[1] and untried,
    transports = { "http" },
  })
end
