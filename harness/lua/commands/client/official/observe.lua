-- Learns from control runs what a driver really does for a behaviour, since no two do quite the same.
local Recorder = require("harness.lua.trace.recorder")
local Server = require("peers.server")
local TrafficLog = require("harness.lua.trace.traffic_log")
local await_startup = require("harness.lua.trace.startup")
local behaviours = require("harness.lua.commands.client.official.behaviours")
local builders = require("peers.server.builders")
local json = require("native.json")
local launch = require("harness.lua.commands.client.official.launch")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class Observed
---@field trouble? string why the behaviour cannot be used
---@field output? string what the driver wrote then
---@field info? table how it names itself
---@field steps { method: string, sample: table }[] the requests that it makes for its application
---@field probes boolean the server sees its server/discover
---@field is_legacy boolean
---@field capabilities table
---@field overlooks table<string, boolean> whether it carries on when a method fails, once that was tried

---@alias Learned table<string, Observed> by behaviour and revision

local observe = {}

local OWN_BUSINESS =
  { ["server/discover"] = true, initialize = true, ping = true, ["subscriptions/listen"] = true }
local SAMPLE_CALLS = { { params = { name = "test_simple_text", arguments = {} } } }

---@param job Job
---@param behaviour Behaviour
---@param revision string
---@param refused? string the method to answer with an error
---@return Server server
---@return Event? exit
local function control_run(job, behaviour, revision, refused)
  local recorder = Recorder.new({ revision = revision })
  local tool = builders.tool(builders.always(builders.tool_result("done")))
  local server = Server.new(recorder, {
    era = "dual",
    legacy_versions = not protocol.is_modern(revision) and { revision } or nil,
    timeout_ms = job.timeout_ms,
    tools = { test_simple_text = tool },
  })
  for _, name in ipairs(behaviour.tools or {}) do
    server.tools[name] = tool
  end
  server:on(refused or "", function(call)
    call:error(protocol.INVALID_PARAMS)
  end)
  server:listen(0)
  local context = behaviours.context(behaviour, behaviour.credentials, SAMPLE_CALLS)
  local order = { behaviour = behaviour, revision = revision, context = context }
  local launched = launch.process(job.command)(recorder, server, order --[[@as Plan]])
  local exit = await_startup(recorder, function()
    return launched.exit
  end, job.startup_ms + job.timeout_ms)
  launched.stop()
  return server, exit
end

---@param job Job
---@param behaviour Behaviour
---@param revision string
---@return Observed
local function learn(job, behaviour, revision)
  local server, exit = control_run(job, behaviour, revision)
  local learned =
    { steps = json.array(), probes = false, is_legacy = false, capabilities = {}, overlooks = {} }
  local seen = {}
  for _, call in ipairs(server:received("*")) do
    local target = call.method .. " " .. values.show(call.params.name)
    learned.probes = learned.probes or call.method == "server/discover"
    learned.is_legacy = not call.modern
    learned.capabilities = call.message:capabilities("client") or learned.capabilities
    learned.info = call.meta[protocol.META.client_info] or call.params.clientInfo or learned.info
    if not OWN_BUSINESS[call.method] and not seen[target] and not call.params.cursor then
      local sample = values.merge(call.params)
      sample._meta, seen[target] = nil, true
      table.insert(learned.steps, { method = call.method, sample = sample })
    end
  end
  if not exit or exit.status ~= 0 or not learned.steps[1] then
    learned.output = server.recorder.output
    learned.trouble = ("given %s at %s and a well-behaved server, the driver %s"):format(
      behaviour.name,
      revision,
      exit and (exit.status == 0 and "made no request" or TrafficLog.exit(exit)) or "did not exit in time"
    )
  end
  return learned
end

---@param job Job
---@param behaviour Behaviour
---@param revision string
---@param learned Learned
---@return Observed
function observe.of(job, behaviour, revision, learned)
  local key = behaviour.name .. " " .. revision
  learned[key] = learned[key] or learn(job, behaviour, revision)
  return learned[key]
end

---Only a driver that stops at an error shows, by going on, that there was none.
---@param job Job
---@param behaviour Behaviour
---@param revision string
---@param learned Observed
---@param method string
function observe.try_failure(job, behaviour, revision, learned, method)
  if learned.overlooks[method] == nil then
    local server, exit = control_run(job, behaviour, revision, method)
    local last = table.remove(server:received("*"))
    learned.overlooks[method] = not exit or exit.status == 0 or not last or last.method ~= method
  end
end

return observe
