-- Detects what a program with no driver speaks and does, by running it against well-behaved servers.
local Flow = require("peers.oauth.flow")
local HostRun = require("harness.lua.commands.client.host.run")
local TrafficLog = require("harness.lua.trace.traffic_log")
local conduct = require("harness.lua.commands.client.host.conduct")
local errors = require("harness.lua.core.errors")
local features = require("harness.lua.commands.client.host.features")
local fixtures = require("peers.server.features").fixtures
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local lacks = require("harness.lua.commands.client.lacks")
local launch = require("harness.lua.commands.client.host.launch")
local offers = require("harness.lua.commands.client.host.offers")
local protocol = require("harness.lua.mcp.protocol")
local replies = require("peers.replies")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local NO_SUCH_REVISION = "1999-01-01"
-- What an answer has that a stock refusal does not.
local TELLING_MEMBER = { elicitation = "action", sampling = "model", roots = "roots" }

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
  seen.control = values.merge(control, { names = seen.conduct.names, stays = not seen.conduct.status })
  return seen
end

---@param job Job
---@param control Control
---@param server ServerOptions
---@return Observation? seen if the program goes along with such a server
local function observe_with(job, control, server)
  local seen = conduct.observe(job, values.merge(control, { server = values.merge(control.server, server) }))
  local is_served = values.filter(seen.run.work, HostRun.is_settled)[1]
  return (is_served or seen.run.server:received("notifications/initialized")[1]) and seen or nil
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
    observe_with(job, control, { era = protocol.is_modern(first.revision) and "legacy" or "modern" })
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
    elseif observe_with(job, control, { era = "legacy", legacy_versions = { NO_SUCH_REVISION } }) then
      return found, {}
    else
      found[revision] = observe_with(job, control, { era = "legacy", legacy_versions = { revision } })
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
  conduct.observe(job, values.merge(control, { prepare = protect }))
  return {
    ["oauth"] = flow:paths()[1],
    ["oauth-browser"] = values.get(flow:first("authorize"), "headers", "user-agent") == "mcpspar-browser",
    ["oauth-completes"] = flow:admitted(),
    ["oauth-client-metadata"] = url.parse(values.get(flow:first("authorize"), "params", "client_id")),
  }
end

---A program that answers what it has not declared has the feature, and is at fault for not saying so.
---@param job Job
---@param first Observation
---@return table<string, true> features
local function undeclared_input(job, first)
  local found = {}
  for _, request in
    ipairs(
      values.has(first.conduct.methods, "tools/call") and { inputs.CONFIRM, inputs.SAMPLE, inputs.LIST_ROOTS }
        or {}
    )
  do
    local capability, answer = protocol.INPUT_CAPABILITY[request.method], nil
    local function ask(server)
      server:once("tools/call", function(call)
        if call.modern then
          return call:result({ resultType = "input_required", inputRequests = { question = request } })
        end
        answer = values.get(call:ask(request.method, request.params), "result")
        call:default()
      end)
    end
    if not first.capabilities[capability] then
      local retry = conduct
        .observe(job, values.merge(first.control, { prepare = ask })).run.server
        :received("tools/call")[2]
      answer = answer or values.get(retry, "params", "inputResponses", "question")
      found[capability] = values.get(answer, TELLING_MEMBER[capability]) ~= nil or nil
      found["answers-undeclared"] = found["answers-undeclared"] or found[capability]
    end
  end
  return found
end

---@param job Job
---@param control Control
---@return any whether it turns to HTTP+SSE when a POST is refused
local function falls_back_to_sse(job, control)
  local function refuse_posts(server)
    server:on(function(call)
      return call.message and not call.sse
    end, replies.http.status(405))
  end
  return observe_with(job, values.merge(control, { prepare = refuse_posts }), { era = "legacy", sse = true })
end

---@param job Job
---@param first Observation
---@return boolean? whether it does as well with tools that require arguments, and gives those
local function fills_arguments(job, first)
  local seen = values.has(first.conduct.methods, "tools/list")
    and values.has(first.conduct.methods, "tools/call")
    and conduct.observe(job, values.merge(first.control, { fills = true }))
  local arguments = seen and values.get(seen.run.server:received("tools/call"), 1, "params", "arguments")
  return seen and progress(seen) >= progress(first) and values.get(arguments, (next(offers.ARGUMENTS))) ~= nil
    or nil
end

---What is the program's own doing, whatever the transport.
---@class Traits
---@field conduct { on_error: table, fills?: boolean }
---@field features table<string, true>

---@param job Job
---@param first Observation
---@param traits Traits
---@return table<string, Measured> by_revision
---@return string[] untried
local function measure(job, first, traits)
  local control = first.control
  local found, untried = survey(job, control, first)
  local revisions, measured = values.keys(found), {}
  local shared = control.transport == "http" and authorization(job, control, first.revision) or {}
  shared["sse-fallback"] = control.transport == "http"
    and not protocol.is_modern(revisions[1])
    and not values.get(control.server, "sse")
    and falls_back_to_sse(job, control)
  local is_dual = protocol.is_modern(first.revision) and not protocol.is_modern(revisions[1])
  for revision, seen in pairs(found) do
    local shown = values.merge(features.shown_by(seen), traits.features, shared, {
      ["dual-era"] = is_dual,
      ["http-sse"] = values.get(control.server, "sse"),
      ["mode-auto"] = is_dual or nil,
    })
    -- One that never exits was watched for longest the first time.
    local learned = values.merge(control.stays and first.conduct or seen.conduct, traits.conduct)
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
  local job, shown, untried, first, traits = t.job, {}, {}, nil, nil
  local subject = { transports = json.array(), features = {}, measured = {} }
  local transports = values.filter(launch.transports(job.command), function(transport)
    return not job.transports[1] or values.has(job.transports, transport)
  end)
  for _, transport in ipairs(transports) do
    local seen = first_contact(job, transport)
    first = first and first.revision and first or seen
    if seen.revision then
      table.insert(subject.transports, transport)
      traits = traits
        or {
          conduct = { on_error = conduct.on_error(job, seen), fills = fills_arguments(job, seen) },
          features = undeclared_input(job, seen),
        }
      subject.measured[transport], untried = measure(job, seen, traits)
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
  subject.lacking = lacks.of(features.ruled_out(subject.features), "the program does not declare %s")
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
