-- The "matrix.tour" job: a real client makes the steps of scenarios/matrix/tour.lua against a real server,
-- through the proxy.
local Capture = require("harness.lua.commands.capture")
local Context = require("harness.lua.scenario.context")
local Driver = require("harness.lua.scenario.driver")
local Step = require("harness.lua.commands.matrix.step")
local catalogue = require("harness.lua.rules.catalogue")
local coroutines = require("harness.lua.core.coroutines")
local declaration = require("harness.lua.rules.declaration")
local event_loop = require("native.io")
local host = require("native.host")
local json = require("native.json")
local loader = require("harness.lua.scenario.loader")
local proxy_http = require("harness.lua.commands.proxy.http")
local relayed = require("harness.lua.commands.matrix.relayed")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

---@class Tour
---@field t Context whose subject is the client
---@field capture Capture
---@field address Server where the client finds the server
---@field offered string[] the server's features
---@field fixtures string[] likewise
---@field calls string[] as --call has them
---@field messages Message[] all so far
---@field breaks { id: string, role: Role }[] likewise, of the rules whose breaking fails a run
---@field has_stream? boolean the client has opened a GET stream
---@field missed? string what was asked for, and could not be judged
---@field has_failed? boolean a step has
---@field connection? Command

---@param capture Capture
---@return Server address
local function start_proxy(capture)
  local job, address = capture.job, {}
  if not job.url then
    address.argv = relayed(job, capture.recorder)
    return address --[[@as Server]]
  end
  ---@diagnostic disable-next-line: duplicate-set-field
  function capture.publish_url(_, published)
    address.url = published
  end
  coroutines.spawn(function()
    error(
      proxy_http(capture, nil, function()
        return false
      end),
      0
    )
  end)
  coroutines.wait(function()
    return address.url
  end)
  address.sse = values.has(job.subject.features[job.run.revision], "http-sse")
  return address --[[@as Server]]
end

---@param job Job
---@return Capture
local function start_capture(job)
  local requirements, run, server = catalogue.built_in(), job.run, job.url and url.split(job.url)
  loader.load_for(values.merge(job, { run = false }), requirements)
  local start = {
    scenario = run.name,
    role = "both",
    transport = run.transport,
    origin = server and server.origin,
    endpoint = server and server.path,
    profiles = job.profiles,
  }
  local capture = Capture.new(job, requirements, start, {})
  if run.transcript then
    host.open_transcript(job.out .. "/" .. run.transcript)
  end
  capture.recorder:start(values.merge(start))
  return capture
end

---@param job Job
---@param capture Capture
---@return Tour
local function new_tour(job, capture)
  local revision = job.run.revision
  local of_client = values.merge(job, { role = "client", command = job.driver, subject = job.client })
  of_client.kept = nil
  local tour = {
    t = Context.new(of_client, capture.recorder, revision, job.run.transport),
    capture = capture,
    offered = job.subject.features[revision],
    fixtures = values.array(values.get(job.subject.fixtures, revision)),
    calls = job.calls,
    messages = {},
    breaks = {},
  }
  capture.recorder.observer = {
    message = function(_, message)
      table.insert(tour.messages, message)
    end,
    http_response = function(_, channel)
      tour.has_stream = tour.has_stream or channel.client.verb == "GET" and channel.server.status == 200
    end,
  }
  function capture.judge.on_break(id, role)
    local requirement = capture.judge:requirement(id)
    if requirement.level ~= "SHOULD" and not requirement.warns and not capture:missing_profile(id) then
      table.insert(tour.breaks, { id = id, role = role })
    end
  end
  return tour
end

---@param job Job
---@return table
return function(job)
  local capture, steps = start_capture(job), json.array()
  local tour, recorder = new_tour(job, capture), capture.recorder
  local _, failure = coroutines.run(function()
    tour.address, tour.t.subject = start_proxy(capture), Driver.start(tour.t)
    for _, declared in ipairs(declaration.run_file("scenarios/matrix/tour.lua", true, {})) do
      tour.t:renew_deadline()
      steps[#steps + 1] = Step.play(tour, declared, steps[1])
    end
    tour.t.subject:close_all()
  end)
  local message = failure and (failure.message or failure.stop.reason)
  local answer = capture:conclude({ error = message })
  for _, run in ipairs(answer.runs) do
    run.duration_ms = math.floor(event_loop.now() - recorder.began)
    run.output = (tour.has_failed or message)
        and recorder.output ~= ""
        and recorder.redactor:scrub(recorder.output)
      or nil
    run.traffic = run.role == "client" and recorder.redactor:scrub(recorder.traffic_log.traffic) or nil
  end
  answer.error, answer.cells =
    recorder.redactor:scrub(message), { { steps = recorder.redactor:scrub(steps) } }
  answer.problems[#answer.problems + 1] = recorder.redactor:scrub(tour.missed)
  answer.subject_lost = tour.has_failed or answer.problems[1] ~= nil
  return answer
end
