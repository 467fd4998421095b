-- The "replay" job: writes one side of a recording as a scenario, which is also how it is replayed.
local GapFilter = require("harness.lua.trace.recording.gaps")
local Judge = require("harness.lua.rules.judge")
local Recorder = require("harness.lua.trace.recorder")
local Redactor = require("harness.lua.trace.redactor")
local catalogue = require("harness.lua.rules.catalogue")
local errors = require("harness.lua.core.errors")
local literal = require("harness.lua.commands.replay.literal")
local protocol = require("harness.lua.mcp.protocol")
local read = require("harness.lua.trace.recording.read")
local values = require("harness.lua.core.values")

local TEMPLATE = [[
-- Written by mcpspar replay. A member that is left out of an expectation is not compared.
requirement %s {
  level = "MUST",
  role = "%s",
  summary = "The %s behaves as it did in the recording.",
}

return scenario {
  title = %s,
  role = "%s",
  since = "%s",
  through = "%s",%s
  run = function(t)
    local check = t:check(%s)
%s
  end,
}
]]

---A scenario in the making.
---@class Draft
---@field steps { message: Message, is_abort?: boolean }[] each message, and each request given up
---@field requests Message[] the client's
---@field answers table<string, table> what the client answered when asked for input, by method
---@field at_fault table<integer, true> the events in which the client broke a rule
---@field unsaved table<Message, true> requests that the recorder truncated, and their responses
---@field revision string
---@field transport? string if it can be played on one only
---@field lines string[]
local Draft = {}
Draft.__index = Draft

---@param format string
---@param ... any
function Draft:line(format, ...)
  table.insert(self.lines, format == "" and "" or "    " .. format:format(...))
end

---@param call string code that gives a call or a message
---@param expected table
function Draft:expect(call, expected)
  self.transport = expected.status and "http" or self.transport
  self:line("check:matches(%s, %s)", call, literal.of(expected))
end

---@param message Message
---@param asked table<string, any> the latest input requests
function Draft:note_answers(message, asked)
  local function note(request, answer)
    local method = values.get(request, "method")
    if protocol.INPUT_CAPABILITY[method] then
      self.answers[method] = answer
    end
  end
  for key, answer in pairs(values.object(message.params.inputResponses)) do
    note(values.get(asked, key), answer)
  end
  note(message.request, message.result)
end

---A recording is often of a mistake. The script repeats it, and so has to say that it means to.
---@param revision? string
---@return Judge
function Draft:fault_finder(revision)
  local judge = Judge.new(catalogue.built_in(), "both", revision)
  function judge.on_break(id, role, evidence)
    for _, line in ipairs(role == "client" and not judge:requirement(id).profile and evidence or {}) do
      self.at_fault[line.seq] = true
    end
  end
  return judge
end

---@param job Job
---@return Draft
local function gather(job)
  local draft = setmetatable({
    steps = {},
    requests = {},
    at_fault = {},
    unsaved = {},
    answers = {},
    lines = {},
    revision = protocol.MODERN,
  }, Draft)
  local asked, open, is_unsaved = {}, {}, false
  local function note(message)
    -- What a request asked cannot be asked again if the recorder lost it.
    draft.unsaved[message] = is_unsaved or draft.unsaved[message.request]
    if draft.unsaved[message] then
      return is_unsaved
        and draft:line("-- The recorder truncated the request at line %d, so it is left out.", message.seq)
    end
    table.insert(draft.steps, { message = message })
    if message.from == "client" and message.kind == "request" then
      table.insert(open, message)
      table.insert(draft.requests, message)
    end
    asked = values.get(message.result, "inputRequests") or asked
    draft:note_answers(message, asked)
    if message.from == "server" and message.kind == "result" then
      draft.revision = protocol.is_known(message.revision) and message.revision or draft.revision
    end
  end
  local recordings, gaps, transport = read.open(job.recordings), nil, nil
  if recordings[2] then
    errors.raise({ message = "replay takes one recording, or the two halves of one" })
  end
  read.play(recordings[1], function(start)
    local recorder = Recorder.new({
      revision = start.revision,
      judge = draft:fault_finder(start.revision),
      endless = true,
      on_message = note,
    })
    gaps, transport = not recordings[1].is_transcript and GapFilter.install(recorder) or nil, start.transport
    local redactor = Redactor.new(nil, job.keep_secrets)
    local is_over = false
    return function(event, bytes)
      if event.circumstances and not is_over then
        is_over = true
        draft:line(
          "-- The recorded scenario went on under other circumstances, which its rerun command plays."
        )
      end
      local is_behind_gateway = start.role == "gateway" and job.role == "client"
      if is_over or event.channel and (event.upstream or false) ~= is_behind_gateway then
        return
      end
      local scrub = event.event == "head" and redactor.scrub_head or redactor.scrub
      is_unsaved = event.unsaved
      recorder:take(event, bytes and scrub(redactor, bytes))
      open = values.filter(open, function(request)
        if request.cancelled and not request.channel.server.ended and not event.unsaved then
          table.insert(draft.steps, { message = request, is_abort = true })
        end
        return not request.cancelled and not request.response
      end)
    end
  end)
  local last, problem = draft.requests[#draft.requests], gaps and gaps:problem(transport)
  if last and problem and job.role == "server" then
    errors.raise({
      message = ("%s: there is nothing to compare with: %s"):format(recordings[1].name, problem),
    })
  elseif last and (problem or last.is_response_lost) and protocol.is_known(last.revision) then
    draft.revision = last.revision
  end
  return draft
end

---@param job Job
---@return table
return function(job)
  local path = job.recordings[1]
  local ok, draft = errors.try(gather, job)
  if not ok then
    return { mistake = values.get(draft, "message") }
  elseif not draft.requests[1] then
    return { mistake = path .. ": the recording has no request from a client" }
  end
  require("harness.lua.commands.replay." .. (job.role == "server" and "as_client" or "as_server"))(draft)
  local stem = job.scenario_file:match("([^/]*)$"):gsub("%.lua$", ""):lower():gsub("[^%l%d]+", "-")
  local id = literal.of(("replay:%s:matches"):format(stem == "" and "recording" or stem))
  local title = literal.of("Replay of " .. path:match("[^/]*$"))
  local transport = draft.transport and ('\n  transport = "%s",'):format(draft.transport) or ""
  local role, revision = job.role, draft.revision
  return {
    source = TEMPLATE:format(
      id,
      role,
      role,
      title,
      role,
      revision,
      revision,
      transport,
      id,
      table.concat(draft.lines, "\n")
    ),
  }
end
