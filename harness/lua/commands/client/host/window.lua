-- The job for a host that a person works: one scenario after another at one URL, a connection for each.
local Address = require("harness.lua.commands.client.host.address")
local Capture = require("harness.lua.commands.capture")
local Context = require("harness.lua.scenario.context")
local HostContext = require("harness.lua.commands.client.host.context")
local HostRun = require("harness.lua.commands.client.host.run")
local Server = require("peers.server")
local catalogue = require("harness.lua.rules.catalogue")
local conduct = require("harness.lua.commands.client.host.conduct")
local coroutines = require("harness.lua.core.coroutines")
local describe = require("harness.lua.commands.describe")
local errors = require("harness.lua.core.errors")
local execute = require("harness.lua.scenario.execute")
local features = require("harness.lua.commands.client.host.features")
local json = require("native.json")
local launch = require("harness.lua.commands.client.host.launch")
local loader = require("harness.lua.scenario.loader")
local offers = require("harness.lua.commands.client.host.offers")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- Any host can be made to do these, whether or not it did on its first connection.
local USUAL_METHODS = { "tools/list", "tools/call" }
local PROMPT_AFTER_MS = 300

---@class Window
---@field job Job
---@field capture Capture
---@field address Address
---@field is_over fun(): boolean
---@field revision string
---@field conduct Conduct
---@field features string[]
---@field has_checked? boolean a scenario has
---@field is_filtered? boolean the user has named some scenarios
---@field attempts table<string, integer> by requirement, how many scenarios have set out to check it
local Window = {}
Window.__index = Window

---A person need not be asked for what the host does by itself.
---@param capture Capture
---@param run HostRun
---@param wish Wish
local function prompt(capture, run, wish)
  local function is_over()
    return run.taken or run.process.exit or run.is_stopped
  end
  coroutines.wait(function()
    return run.heard > 0 or is_over()
  end)
  if not coroutines.wait(is_over, coroutines.scaled(PROMPT_AFTER_MS)) then
    local name, arguments = offers.name_in(wish), offers.is_particular(wish) and wish.params.arguments
    local request = table.concat({ wish.method, name }, " ")
      .. (arguments and " with " .. json.encode(arguments) or "")
    capture:say(("next: have the host send %s, or reconnect to go on"):format(request))
  end
end

---@param run? Run
---@param on_waiting fun()
---@return HostContext
function Window:context(run, on_waiting)
  local capture, job = self.capture, values.merge(self.job, { run = run })
  local function program_for(_, options, wish)
    local function start(server)
      return self.address:offer(server, on_waiting)
    end
    local will_do = not HostContext.order_in(options)
      and (not wish or values.has(self.conduct.methods, wish.method))
    return will_do and { conduct = self.conduct, start = start } or nil
  end
  local t =
    HostContext.of(Context.new(job, capture.recorder, self.revision, "http"), program_for, self.features)
  t.by_hand = true
  function t.server(_, options)
    return HostContext.adapt(Server.new(capture.recorder, t:server_options(options)))
  end
  function t.prompt(_, host_run, wish)
    coroutines.spawn(function()
      prompt(capture, host_run, wish)
    end)
  end
  function t.record_check(_, event, chain)
    HostContext.record_check(t, values.merge(event, { revision = self.revision }), chain)
  end
  return t
end

---Raises a stop on Ctrl-C.
function Window:watch_for_end()
  coroutines.spawn(function()
    coroutines.wait(self.is_over)
    errors.raise({ stop = { verdict = "not-exercised", reason = "the session ended" } })
  end)
end

---The first connection meets a well-behaved server, and shows what the host speaks and declares.
function Window:learn()
  local t = self:context(nil, function()
    self.capture:say("next: add the server to the host, connect, and call a tool. Then reconnect.")
  end)
  local run = HostRun.start(
    t,
    t:server({ era = "dual", versions = protocol.MODERN_REVISIONS }),
    assert(t:program_for({})),
    { policy = "show" }
  )
  coroutines.wait(function()
    return run.process.exit
  end)
  local seen = conduct.observed_in(run)
  local methods = values.filter(seen.conduct.methods, function(method)
    return not values.has(USUAL_METHODS, method)
  end)
  self.revision = seen.revision or self.revision
  self.conduct.methods, self.conduct.names =
    table.move(USUAL_METHODS, 1, 2, #methods + 1, methods), seen.conduct.names
  self.conduct.repeats = true
  -- A host keeps its tokens, which each scenario needs cleared, so authorization has to be asked for.
  local is_asked_for = not values.filter(self.job.texts, function(name)
    return not name:find("^client/auth/")
  end)[1]
  local shown =
    values.merge(features.shown_by(seen), { watch = false, oauth = is_asked_for, ["oauth-completes"] = true })
  self.features = features.names(shown)
end

---@param scenario table as described
---@return number worth of what it checks and nothing has judged yet. That is less for each attempt so far
function Window:worth(scenario)
  local judge, worth = self.capture.judge, 0
  for _, id in ipairs(scenario.checks) do
    local requirement = judge:requirement(id)
    local is_open = not judge.by_key[id .. " client" .. self.revision]
      and not self.capture:missing_profile(id)
    local weight = (requirement.level == "MUST" and 2 or 1) / (next(requirement.rules) and 2 or 1)
    worth = worth + (is_open and weight or weight / 2) / (1 + (self.attempts[id] or 0)) ^ 2
  end
  return worth
end

---A person may stop at any time, so the scenario that can show the most goes first.
---@param scenarios table[] loses it
---@return table
function Window:choose(scenarios)
  local best, best_worth = 1, 0
  for i, scenario in ipairs(scenarios) do
    local worth = self:worth(scenario)
    if worth > best_worth then
      best, best_worth = i, worth
    end
  end
  return table.remove(scenarios, best)
end

---@param scenario table as described
---@return string? error of the script
function Window:play(scenario)
  local run = {
    name = scenario.name,
    file = scenario.file,
    case = scenario.case,
    revision = self.revision,
    transport = "http",
  }
  local is_begun = false
  local t = self:context(run, function()
    if not is_begun then
      for _, id in ipairs(scenario.checks) do
        self.attempts[id] = (self.attempts[id] or 0) + 1
      end
      self.capture.recorder:record({ event = "note", message = "scenario " .. scenario.name })
      self.capture:say(("== %s: %s"):format(scenario.name, scenario.title))
    end
    is_begun = true
    if not self.address.waiting[1] then
      self.capture:say("next: reconnect the host")
    end
  end)
  local file = assert(loader.load_for(t.job, {}))
  local failure = not features.lack(
    t,
    assert(file.declared),
    run.case and file.declared.cases[run.case] or {}
  ) and execute(t, file, function()
    self:watch_for_end()
  end)
  self.has_checked = t:has_reached_check() or self.has_checked
  if failure and failure.stop and is_begun and not self.is_over() then
    self.capture:say("The scenario goes no further: " .. failure.stop.reason)
  end
  return failure and failure.message or nil
end

---@return string? error of a script
function Window:play_all()
  local scenarios = values.filter(describe(self.job).scenarios, function(scenario)
    local is_chosen = values.has(self.job.texts, scenario.name)
    self.is_filtered = self.is_filtered
      or not is_chosen and values.has(scenario.roles, "client") and values.has(scenario.transports, "http")
    return is_chosen and values.has(scenario.revisions, self.revision)
  end)
  while scenarios[1] and not self.is_over() do
    local trouble = self:play(self:choose(scenarios))
    if trouble then
      return trouble
    end
  end
end

---@param job Job `texts` names the scenarios that were chosen
---@return table
return function(job)
  local requirements = catalogue.built_in()
  loader.load_for(job, requirements)
  local capture = Capture.live(
    job,
    requirements,
    { scenario = "host", role = "client", revision = protocol.MODERN, transport = "http" }
  )
  -- What to do next would be lost in the traffic.
  capture.recorder.traffic_log.stream = job.verbose and io.stderr or nil
  local is_listening, address = pcall(Address.listen, capture.recorder, job.port)
  if not is_listening then
    return { mistake = tostring(address) }
  end
  capture:publish_url(address.url)
  capture:say("For a host that reads its servers from a file: " .. launch.config({ url = address.url }))
  capture:say("Ctrl-C ends the session at any time, and reports.")
  local fields = { job = job, capture = capture, address = address, is_over = Capture.watch_signals() }
  local window = setmetatable(
    values.merge(
      fields,
      { revision = protocol.MODERN, conduct = conduct.unknown(), features = {}, attempts = {} }
    ),
    Window
  )
  local _, failure = coroutines.run(function()
    window:watch_for_end()
    window:learn()
  end)
  local trouble = failure and failure.message or window:play_all()
  if not trouble and not window.is_over() then
    capture:say("That was the last scenario.")
  end
  local reason = "the host did not get as far as the checks of a scenario that was asked for"
  local stop = window.is_filtered
    and not window.has_checked
    and { verdict = "not-exercised", reason = reason, control_failed = true }
  return capture:conclude({ error = trouble, stop = stop or nil })
end
