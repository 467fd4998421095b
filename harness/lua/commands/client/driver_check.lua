-- The "client.driver_check" job: walks a driver through its protocol, and names its mistakes as its own.
local Context = require("harness.lua.scenario.context")
local Driver = require("harness.lua.scenario.driver")
local Recorder = require("harness.lua.trace.recorder")
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local features = require("harness.lua.commands.client.host.features")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local steps = require("harness.lua.commands.client.driver_check.steps")
local values = require("harness.lua.core.values")

---@param name string
---@return string name without what is easily got wrong in it
local function roughly(name)
  return (name:lower():gsub("%A", ""):gsub("s$", ""))
end

---Any other name may be for a scenario of the user's own.
---@param t Context
---@return string? mistake
local function announce(t)
  t.subject = Driver.start(t)
  local hello, known = t.subject.hello, features.all()
  for _, name in ipairs(hello.features) do
    for _, other in ipairs(known[name] and {} or values.keys(known)) do
      if roughly(other) == roughly(name) then
        return ("It announces the feature %s, which is spelled %s."):format(
          values.show(name),
          values.show(other)
        )
      end
    end
  end
  local newest = values.filter(protocol.REVISIONS, function(revision)
    return values.has(hello.revisions, revision)
  end)[1]
  if not newest or not hello.transports[1] then
    error("It announces no transport, or none of the revisions " .. table.concat(protocol.REVISIONS, ", "), 0)
  end
  local announced = { features = { [newest] = hello.features } }
  t.revision, t.job.subject = newest, announced --[[@as Subject]]
end

---@param transport "http"|"stdio"
---@return DriverStep
local function connecting(transport)
  local function run(t)
    t.transport = transport
    local server = t:server()
    local connection = t.subject:connect(server)
    local listed = connection:request("tools/list")
    if not server:received("tools/list")[1] then
      local given = transport == "http" and "url" or "argv"
      error(
        ("Given %s, no tools/list reached the server, and it reported %s."):format(given, listed:describe()),
        0
      )
    end
    local closing, pipe = connection:close(), server:received("tools/list")[1].stdio
    local has_ended = not pipe or t:wait(function()
      return pipe.closed
    end)
    return not closing.report and "It gave no outcome for close."
      or not has_ended and "After close, the server's process still ran."
      or nil
  end
  return { title = "it connects and closes on " .. transport, run = run }
end

---@param t Context
---@return string? mistake
local function end_input(t)
  local has_exited = false
  coroutines.watch(t.subject.handle, function(event)
    has_exited = has_exited or event.type == "exit"
  end)
  event_loop.shutdown(t.subject.handle)
  return not t:wait(function()
    return has_exited
  end) and "It kept running." or nil
end

---@param t Context
---@param step DriverStep
---@return string verdict
---@return string? detail
---@return boolean? is_last the driver is in no state to go on
local function take(t, step)
  local mistake
  local _, failure = coroutines.run(function()
    mistake = step.run(t)
  end)
  if failure and failure.message then
    return "MISTAKE", failure.message, true
  end
  local _, trouble = coroutines.run(function()
    t.subject:close_all()
  end)
  if mistake or trouble then
    return "MISTAKE", mistake or trouble.message, trouble ~= nil
  elseif failure and failure.stop.control_failed then
    return "MISTAKE", "With a well-behaved server, " .. failure.stop.reason
  end
  return failure and "skipped" or "ok", failure and failure.stop.reason
end

---@param job Job
---@return table
return function(job)
  local recorder = Recorder.new({ revision = protocol.MODERN, job = job, endless = true })
  local t, lines, mistakes = Context.new(job, recorder, protocol.MODERN, "http"), json.array(), json.array()
  local function walk(step)
    local verdict, detail, is_last = take(t, step)
    table.insert(lines, ("%-8s%s"):format(verdict, step.title))
    lines[#lines + 1] = detail and "        " .. values.clip(detail, 600)
    mistakes[#mistakes + 1] = verdict == "MISTAKE" and step.title or nil
    return not is_last
  end
  local can_go_on = walk({ title = "it announces itself", run = announce }) and job.subject ~= nil
  local transports = can_go_on and t.subject.hello.transports or {}
  for i = #transports, 1, -1 do
    can_go_on = can_go_on and walk(connecting(transports[i]))
  end
  for _, step in ipairs(steps) do
    can_go_on = can_go_on and (step.needs and not t:has(step.needs) or walk(step))
  end
  if can_go_on then
    walk({ title = "it exits when its input ends", run = end_input })
  end
  return recorder.redactor:scrub({
    texts = lines,
    problems = mistakes,
    output = mistakes[1] and recorder.output,
  })
end
