-- Learns what a program does, from control runs against a well-behaved server.
local Context = require("harness.lua.scenario.context")
local HostContext = require("harness.lua.commands.client.host.context")
local HostRun = require("harness.lua.commands.client.host.run")
local Recorder = require("harness.lua.trace.recorder")
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local offers = require("harness.lua.commands.client.host.offers")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- A program that is known never to exit has done its work when it has been silent for this long.
local DONE_AFTER_MS = 750
-- Long enough for the requests that a program makes beside one to arrive before its answer.
local REFUSAL_DELAY_MS = 50
local FRESH_MS = 600000
-- The outcomes of these are what scenarios judge.
local TRIED_WITH_ERROR = { "tools/list", "tools/call", "prompts/get", "resources/read" }

---@class Conduct
---@field methods string[] those that it uses for its user
---@field last? string the one that it ends with
---@field status? integer with which it exits, if it does
---@field names table<string, string[]> by method, those that it uses though they were not listed
---@field calls_each? boolean of the tools that are listed
---@field fills? boolean it gives a tool the arguments that the schema requires
---@field repeats? boolean it makes the very same request twice
---@field on_error table<string, ErrorSigns> by method

---How it shows that a request has failed.
---@class ErrorSigns
---@field stops? boolean it makes no further request
---@field status? boolean it exits with another status
---@field omits? string it leaves out this method, which would have used what was listed

---What else a control run showed.
---@class Observation
---@field conduct Conduct
---@field run HostRun
---@field control Control
---@field revision? string that which it spoke, if it sent a message
---@field opening? string its first method
---@field capabilities table
---@field info? table how it names itself
---@field listens? boolean
---@field lingers? boolean it keeps running when it has nothing more to send

---@class Control
---@field transport "http"|"stdio"
---@field start fun(t: Context, server: Server): Process
---@field server? ServerOptions
---@field names? table<string, string[]> to list
---@field fills? boolean the tools require arguments
---@field stays? boolean it is known never to exit
---@field prepare? fun(server: Server, t: Context): Server?

local conduct = {}

---@param call ServerCall
---@return string revision
local function revision_of(call)
  local session, header = call:session(), call.headers["mcp-protocol-version"]
  local is_bare = call.meta[protocol.META.protocol_version] == nil
  -- Such a client has left its handshake out, and is no modern one that forgot its envelope.
  return session and session.revision
    or is_bare and values.has(protocol.LEGACY_REVISIONS, header) and header
    or call.message.revision
end

---@param run HostRun
---@return Conduct
local function conduct_of(run)
  local learned, seen = { methods = json.array(), names = {}, on_error = {} }, {}
  for _, call in ipairs(run.work) do
    local method, name, kind =
      call.method, offers.name_in(call.message --[[@as Wish]]), offers.KINDS[call.method]
    local key = HostRun.key_of(call)
    local is_own = kind
      and type(name) == "string"
      and name ~= kind.plain
      and not values.has(kind.spares, name)
    learned.methods[#learned.methods + 1] = not values.has(learned.methods, method) and method or nil
    if is_own and not seen[key] then
      ---@cast method -nil
      learned.names[method] = learned.names[method] or json.array()
      table.insert(learned.names[method], name)
    end
    -- One that polls is stopped at any point of its round.
    learned.last = seen[key] and not run.process.exit and learned.last or method
    learned.repeats, seen[key] = learned.repeats or seen[key], true
  end
  local spares = offers.KINDS["tools/call"].spares
  learned.calls_each = seen["tools/call " .. values.show(spares[#spares])]
  local exit = run.process.exit
  learned.status = exit and (exit.status or -exit.signal)
  return learned
end

---@param run HostRun
---@return Observation
function conduct.observed_in(run)
  local seen = { run = run, conduct = conduct_of(run), capabilities = {} }
  for _, call in ipairs(run.server:received()) do
    seen.opening = seen.opening or call.method
    seen.info = call.meta[protocol.META.client_info] or call.params.clientInfo or seen.info
    seen.listens = seen.listens or call.method == "subscriptions/listen"
    if call.id ~= nil or not seen.revision then
      seen.capabilities = values.object(call.message:capabilities("client") or seen.capabilities)
      seen.revision = call.method == "initialize"
          and values.get(call.message, "response", "result", "protocolVersion")
        or revision_of(call)
    end
  end
  -- A version that nobody knows is for the rules to report.
  seen.revision = seen.revision and (protocol.is_known(seen.revision) and seen.revision or protocol.MODERN)
  return seen
end

---@param names? table<string, string[]>
---@return Conduct conduct of a program of which nothing is known
function conduct.unknown(names)
  return { methods = {}, names = names or {}, on_error = {} }
end

---@param job Job
---@param control Control
---@return Observation
function conduct.observe(job, control)
  local recorder = Recorder.new({ revision = protocol.MODERN, job = job, endless = true })
  local t = HostContext.of(Context.new(job, recorder, protocol.MODERN, control.transport), function() end, {})
  local server = t:server(values.merge({ era = "dual" }, control.server))
  -- A client that refreshes a stale result by itself would seem to be asked for it again and again.
  server:on(HostRun.is_work, function(call)
    local respond = call.response
    local is_cached = call.modern and (listings.BY_METHOD[call.method] or call.method == "resources/read")
    ---@diagnostic disable-next-line: duplicate-set-field
    call.response = function(_, result)
      return respond(call, values.merge(result, is_cached and { ttlMs = FRESH_MS } or nil))
    end
    call:default()
  end)
  server = control.prepare and control.prepare(server, t) or server
  local program = {
    conduct = values.merge(conduct.unknown(control.names), { fills = control.fills }),
    start = function()
      return control.start(t, server)
    end,
  }
  local run = HostRun.start(t, server, program, { policy = "show" })
  local is_polling = run:watch_for_polling()
  run:await(function()
    return run.heard == 0 or control.stays and is_polling()
  end, function()
    local is_served = control.stays and values.filter(run.work, HostRun.is_settled)[1]
    return is_served and coroutines.scaled(DONE_AFTER_MS)
      or control.stays and job.timeout_ms / 2
      or job.timeout_ms
  end)
  local lingers = event_loop.now() - run.heard_at >= DONE_AFTER_MS
  run:stop()
  return values.merge(conduct.observed_in(run), { control = control, lingers = lingers })
end

---@param seen Observation
---@return integer rank of how far it got
function conduct.progress(seen)
  local learned = seen.conduct
  return (seen.revision and 1 or 0)
    + #learned.methods
    + (seen.revision and (learned.status or 0) == 0 and 1 or 0)
end

---@param job Job
---@param control Control
---@param server ServerOptions
---@return Observation? seen if the program goes along with such a server
function conduct.observe_with(job, control, server)
  local seen = conduct.observe(job, values.merge(control, { server = values.merge(control.server, server) }))
  local is_served = values.filter(seen.run.work, HostRun.is_settled)[1]
  return (is_served or seen.run.server:received("notifications/initialized")[1]) and seen or nil
end

---Only a program that shows an error shows, by doing otherwise, that there was none.
---@param job Job
---@param usual Observation
---@return table<string, ErrorSigns>
function conduct.on_error(job, usual)
  local signs = {}
  for _, method in ipairs(TRIED_WITH_ERROR) do
    local function refuse_first(server)
      server:once(method, function(call)
        coroutines.pause(coroutines.scaled(REFUSAL_DELAY_MS))
        call:error(protocol.INVALID_PARAMS)
      end)
    end
    if values.has(usual.conduct.methods, method) then
      local seen = conduct.observe(
        job,
        values.merge(usual.control, { prepare = refuse_first, stays = not usual.conduct.status })
      )
      local made, refused = seen.run.work, seen.run.server:received(method)[1]
      local use = offers.USED_BY[method]
      signs[method] = {
        omits = refused and usual.run:has_sent(use) and not seen.run:has_sent(use) and use or nil,
        stops = made[#made] == refused and #made < #usual.run.work or nil,
        status = refused and seen.conduct.status ~= usual.conduct.status or nil,
      }
    end
  end
  return signs
end

return conduct
