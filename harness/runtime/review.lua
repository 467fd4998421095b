-- The "review" job, for the check command: judges recordings.
local Hearing = require("harness.runtime.hearing")
local bounds = require("native.bounds")
local catalogue = require("harness.runtime.catalogue")
local host = require("native.host")
local json = require("native.json")
local library = require("harness.runtime.library")
local locate = require("harness.runtime.locate")
local read = require("harness.runtime.recording.read")
local values = require("harness.runtime.values")

---@class Reviewed
---@field hearing Hearing
---@field ending? { error?: string, stop?: Stop }
---@field unknown table<string, true> IDs of its checks that no file declares

---@param reviewed Reviewed
---@param known table<string, true>
---@return EventSink
local function sink_for(reviewed, known)
  local tape = reviewed.hearing.tape
  return function(event, bytes)
    bounds.note_progress()
    if event.event == "finish" then
      reviewed.ending = { error = event.error, stop = event.stop }
    elseif event.event == "check" and not known[event.id] then
      reviewed.unknown[event.id] = true
    elseif not reviewed.ending then
      local ok, failure = locate.try(tape.take, tape, event, bytes)
      -- What made the live run an error does the same to its review. Anything else is a damaged file.
      reviewed.ending = not ok and failure.is_foreseen and { error = failure.message } or nil
      assert(ok or reviewed.ending, failure)
    end
  end
end

---@param path string
---@param reviewed Reviewed
---@param answer table
local function add_runs(path, reviewed, answer)
  local hearing, unknown = reviewed.hearing, values.keys(reviewed.unknown)
  local notices = hearing:notices()
  local ending = reviewed.ending or {}
  if not reviewed.ending and hearing.start.checks then
    ending.stop = { verdict = "not-exercised", reason = "the recording ends before the scenario did" }
  end
  if unknown[1] then
    ending.error = ("it checks %s, which is not declared; add its file with --include"):format(
      values.show(unknown[1])
    )
  end
  for _, run in ipairs(hearing:runs(ending)) do
    run.recording = path
    table.insert(answer.runs, run)
  end
  for _, notice in ipairs(notices) do
    table.insert(answer.notices, path .. ": " .. notice)
  end
end

---@param job Job
---@return table
return function(job)
  local requirements, known = catalogue.built_in(), {}
  library.load_for(job, requirements)
  for _, requirement in ipairs(requirements) do
    known[requirement.id] = true
  end
  local stream = job.verbose and (job.format == "text" and io.stdout or io.stderr) or nil
  local answer = { runs = json.array(), notices = json.array() }
  for _, path in ipairs(job.recordings) do
    local all = {}
    local ok, outcome = locate.try(read, path, function(start)
      if stream then
        stream:write("\n", host.printable(path), "\n")
      end
      all[#all + 1] = { hearing = Hearing.new(job, requirements, start, { stream = stream }), unknown = {} }
      return sink_for(all[#all], known)
    end)
    io.stdout:flush()
    if not ok then
      return { mistake = values.get(outcome, "message") }
    elseif outcome then
      table.insert(answer.notices, path .. ": the last line is cut short, and was left out")
    end
    for _, reviewed in ipairs(all) do
      add_runs(path, reviewed, answer)
    end
  end
  return answer
end
