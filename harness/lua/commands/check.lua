-- The "check" job: judges recordings.
local Capture = require("harness.lua.commands.capture")
local GapFilter = require("harness.lua.trace.recording.gaps")
local bounds = require("native.bounds")
local catalogue = require("harness.lua.rules.catalogue")
local check_in_parallel = require("harness.lua.commands.check.parallel")
local errors = require("harness.lua.core.errors")
local host = require("native.host")
local json = require("native.json")
local loader = require("harness.lua.scenario.loader")
local read = require("harness.lua.trace.recording.read")
local values = require("harness.lua.core.values")

---@class CheckedRecording
---@field capture Capture
---@field gaps? GapFilter if another program made the recording
---@field ending? { error?: string, stop?: Stop }
---@field repeated? Event what came of playing it again, if it is a first attempt
---@field unknown table<string, true> IDs of its checks that no file declares

---What came of one recording: a mistake, or the rest.
---@class RecordingOutcome
---@field mistake? string
---@field runs? table[]
---@field problems? string[]
---@field notices? string[]

---@param checked CheckedRecording
---@param known table<string, true>
---@return EventSink
local function sink_for(checked, known)
  local recorder = checked.capture.recorder
  return function(event, bytes)
    bounds.note_progress()
    if event.event == "finish" then
      checked.ending = { error = event.error or values.get(checked.ending, "error"), stop = event.stop }
    elseif event.event == "repeated" then
      checked.repeated = event
    elseif event.event == "check" and not known[event.id] then
      checked.unknown[event.id] = true
    elseif not checked.ending then
      local ok, failure = errors.try(recorder.take, recorder, event, bytes)
      -- What made the live run an error does the same here. Anything else is a damaged file.
      checked.ending = not ok and failure.is_foreseen and { error = failure.message } or nil
      assert(ok or checked.ending, failure)
    end
  end
end

---@param path string
---@param checked CheckedRecording
---@param answer RecordingOutcome
local function add_runs(path, checked, answer)
  local capture, unknown = checked.capture, values.keys(checked.unknown)
  local ending = checked.ending or {}
  if not checked.ending and capture.start.checks then
    ending.stop = { verdict = "not-exercised", reason = "the recording ends before the scenario did" }
  end
  if unknown[1] then
    ending.error = ("it checks %s, which is not declared; add its file with --include or --tools"):format(
      values.show(unknown[1])
    )
  end
  for _, run in ipairs(capture:runs(ending)) do
    run.recording, run.repeated = path, checked.repeated
    -- Processes that share a folder for reports check their transcripts together.
    run.transcript = capture.job.transcript and path:sub(#capture.job.out + 2)
    table.insert(answer.runs, run)
  end
  for _, omitted in ipairs(capture:problems()) do
    table.insert(answer.problems, path .. ": " .. omitted)
  end
  for _, told in ipairs(capture.recorder.notices or {}) do
    table.insert(answer.notices, told)
  end
  local gaps, transport = checked.gaps, capture.start.transport
  local notice, problem = gaps and gaps:notice(transport), gaps and gaps:problem(transport)
  answer.notices[#answer.notices + 1] = notice and path .. ": " .. notice
  answer.problems[#answer.problems + 1] = problem and path .. ": one side was not judged: " .. problem
end

---@param job Job
---@return CheckRecording
local function checker_for(job)
  local requirements, known = catalogue.built_in(), {}
  loader.load_for(job, requirements)
  for _, requirement in ipairs(requirements) do
    known[requirement.id] = true
  end
  local stream = job.verbose and (job.format == "text" and io.stdout or io.stderr) or nil
  return function(recording, side)
    local path, all = recording.name, {}
    local ok, outcome = errors.try(read.play, recording, function(start)
      if stream then
        stream:write("\n", host.printable(path), "\n")
      end
      local capture = Capture.new(job, requirements, start, { stream = stream })
      if side and start.role == "both" then
        capture.judge.unjudged = { client = side ~= "client", server = side ~= "server" }
      end
      local gaps = not recording.is_transcript and GapFilter.install(capture.recorder) or nil
      all[#all + 1] = { capture = capture, gaps = gaps, unknown = {} }
      return sink_for(all[#all], known)
    end)
    if stream then
      stream:flush()
    end
    if not ok then
      return { mistake = values.get(outcome, "message") }
    end
    local answer = { runs = json.array(), notices = json.array(), problems = json.array() }
    answer.notices[1] = outcome and path .. ": the last line is cut short, and was left out" or nil
    for _, checked in ipairs(all) do
      add_runs(path, checked, answer)
    end
    return answer
  end
end

---@param job Job
---@return RecordingOutcome
return function(job)
  local check = checker_for(job)
  local is_open, recordings = errors.try(read.open, job.recordings)
  if not is_open then
    return { mistake = values.get(recordings, "message") }
  end
  -- The traffic is shown in its order, and a user's rules may share what they remember.
  local processes = not (job.verbose or job.files[1]) and job.processes or 1
  local outcomes = check_in_parallel(recordings, processes, check)
  local runs, notices, problems = json.array(), json.array(), json.array()
  for position, recording in ipairs(recordings) do
    local outcome = outcomes[position] or check(recording)
    if outcome.mistake then
      return outcome
    end
    table.move(outcome.runs, 1, #outcome.runs, #runs + 1, runs)
    table.move(outcome.problems, 1, #outcome.problems, #problems + 1, problems)
    for _, told in ipairs(outcome.notices) do
      notices[#notices + 1] = not values.has(notices, told) and told or nil
    end
  end
  return { runs = runs, notices = notices, problems = problems }
end
