-- Learns what a program does, from control runs against a well-behaved server.
local Context = require("harness.lua.scenario.context")
local HostContext = require("harness.lua.commands.client.host.context")
local HostRun = require("harness.lua.commands.client.host.run")
local Recorder = require("harness.lua.trace.recorder")
local coroutines = require("harness.lua.core.coroutines")
local json = require("native.json")
local offers = require("harness.lua.commands.client.host.offers")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- A program that has been silent for this long, and has not exited, is taken never to.
local STAYS_AFTER_MS = 1500
-- Long enough for the requests that a program makes beside one to arrive before its answer.
local REFUSAL_DELAY_MS = 50
-- The outcomes of these are what scenarios judge.
local TRIED_WITH_ERROR = { "tools/list", "tools/call", "prompts/get", "resources/read" }

---@class Conduct
---@field methods string[] those that it uses for its user
---@field last? string the one that it ends with
---@field status? integer with which it exits, if it does
---@field names table<string, string[]> by method, those that it uses though they were not listed
---@field calls_each? boolean of the tools that are listed
---@field repeats? boolean it makes the very same request twice
---@field on_error table<string, { stops?: boolean, status?: boolean }> by method, how its failure shows

---What else a control run showed.
---@class Observation
---@field conduct Conduct
---@field run HostRun
---@field control Control
---@field revision? string that which it spoke, if it sent a message
---@field asked? any the version that it asked for in its handshake
---@field opening? string its first method
---@field capabilities table
---@field info? table how it names itself
---@field listens? boolean

---@class Control
---@field transport "http"|"stdio"
---@field start fun(t: Context, server: Server): Process
---@field server? ServerOptions
---@field names? table<string, string[]> to list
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
---@param listed table<string, string[]>
---@return Conduct
local function conduct_of(run, listed)
  local learned, seen = { methods = json.array(), names = {}, on_error = {} }, {}
  for _, call in ipairs(run.work) do
    local method, name, kind =
      call.method, offers.name_in(call.message --[[@as Wish]]), offers.KINDS[call.method]
    local key = method .. " " .. values.show(name or call.params.cursor)
    local is_own = kind
      and type(name) == "string"
      and name ~= kind.plain
      and not values.has(kind.spares, name)
    learned.methods[#learned.methods + 1] = not values.has(learned.methods, method) and method or nil
    if is_own and not seen[key] then
      learned.names[method] = learned.names[method] or json.array()
      table.insert(learned.names[method], name)
    end
    learned.last, learned.repeats, seen[key] = method, learned.repeats or seen[key], true
  end
  local spares = offers.KINDS["tools/call"].spares
  learned.calls_each = seen["tools/call " .. values.show(spares[#spares])] and not listed["tools/call"] or nil
  local exit = run.process.exit
  learned.status = exit and (exit.status or -exit.signal)
  return learned
end

---@param run HostRun
---@param listed? table<string, string[]>
---@return Observation
function conduct.observed_in(run, listed)
  local seen = { run = run, conduct = conduct_of(run, listed or {}), capabilities = {} }
  for _, call in ipairs(run.server:received()) do
    seen.opening, seen.asked = seen.opening or call.method, seen.asked or call.params.protocolVersion
    seen.info = call.meta[protocol.META.client_info] or call.params.clientInfo or seen.info
    seen.listens = seen.listens or call.method == "subscriptions/listen"
    if call.id ~= nil or not seen.revision then
      seen.capabilities = values.object(call.message:capabilities("client") or seen.capabilities)
      seen.revision = call.method == "initialize"
          and values.get(call.message, "response", "result", "protocolVersion")
        or revision_of(call)
    end
  end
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
  server = control.prepare and control.prepare(server, t) or server
  local program = {
    conduct = conduct.unknown(control.names),
    start = function()
      return control.start(t, server)
    end,
  }
  local run = HostRun.start(t, server, program, { policy = "show" })
  run:await(function()
    return run.heard == 0
  end, function()
    local quiet_ms = coroutines.scaled(control.stays and STAYS_AFTER_MS / 2 or STAYS_AFTER_MS)
    return run.work[1] and quiet_ms or 2 * quiet_ms
  end)
  run:stop()
  return values.merge(conduct.observed_in(run, control.names), { control = control })
end

---Only a program that shows an error shows, by doing otherwise, that there was none.
---@param job Job
---@param usual Observation
---@return table<string, { stops?: boolean, status?: boolean }>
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
      signs[method] = {
        stops = made[#made] == refused and #made < #usual.run.work or nil,
        status = refused and seen.conduct.status ~= usual.conduct.status or nil,
      }
    end
  end
  return signs
end

return conduct
