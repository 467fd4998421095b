-- Plays a generated conversation, step by step. Each step is one or more calls of the scenario API, which
-- are noted as they are made, so that what is written for the user is just what was played.
local Choices = require("scenarios.lib.explore.choices")
local event_loop = require("native.io")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- A very slow or wordy subject gets a shorter conversation.
local MOST_TIMEOUTS, SHARE_OF_LIMITS = 12, 1 / 16
-- The mix is long only at the newest revision of each era.
local BRIEF_STEPS = 6
local LAST_PART = 0.85

---One kind of step. A list of choices names it by its place, and the first is the plainest.
---@class StepKind
---@field weight number
---@field is_plain? boolean it disturbs nothing, and so can open a conversation
---@field disturbs? boolean in the mix, a plain step follows it
---@field when? fun(conversation: any): any
---@field play fun(conversation: any)

---@class Vocabulary
---@field module string whose `new` makes the peer that checks the answers
---@field open fun(conversation: any)
---@field kinds StepKind[]
---@field closing? StepKind of which the mix ends with as many as it opens with
---@field plain_steps integer with which the mix opens, to have something to compare with
---@field mix_steps table<string, integer> by transport
---@field most_steps integer of any other

---@class GeneratedConversation
---@field t Context
---@field choices Choices
---@field checked CheckedServer|CheckedClient
---@field is_mix boolean it is part of a default run, and was not asked for
---@field is_modern boolean
---@field may_end boolean a step may be one after which the subject can give up, and cut the mix short
---@field queued StepKind[] the next steps of a conversation that is being drawn
---@field deadline number
---@field previous string what the latest step was
---@field lines PlayedLine[]
local Conversation = {}
Conversation.__index = Conversation

---Calls a method, and gives what it returns a name for later lines.
---@param noun? string
---@param object table
---@param method string
---@param ... any JSON values, and what has a name
---@return any
function Conversation:make(noun, object, method, ...)
  local line = { noun = noun, object = object, method = method, arguments = table.pack(...) }
  table.insert(self.lines, line)
  line.result = object[method](object, ...)
  return line.result
end

---@param object table
---@param method string
---@param ... any
---@return any
function Conversation:call(object, method, ...)
  return self:make(nil, object, method, ...)
end

---Has several steps of one kind follow, and then one of another. Each is a step by itself, which shrinking can
---leave out.
---@param count integer
---@param kind StepKind
---@param last StepKind
function Conversation:queue(count, kind, last)
  for i = 1, count + 1 do
    self.queued[i] = i <= count and kind or last
  end
end

---@return boolean
function Conversation:has_room()
  local recorder = self.t.recorder
  return (self.t.job.choices or event_loop.now() < self.deadline)
    and recorder.size < recorder.most_bytes * SHARE_OF_LIMITS
    and recorder.count < recorder.most_events / 2
end

---@generic T
---@param list T[]
---@return T item which leaves the list
function Conversation:take(list)
  return table.remove(list, #list - self.choices:below(#list))
end

---@param weight number
---@param when? fun(conversation: any): any
---@param play fun(conversation: any)
---@return StepKind
function Conversation.step(weight, when, play)
  return { weight = weight, when = when, play = play }
end

---@param weight number
---@param when? fun(conversation: any): any
---@param play fun(conversation: any)
---@return StepKind
function Conversation.disturbance(weight, when, play)
  return { weight = weight, when = when, play = play, disturbs = true }
end

---@param self GeneratedConversation
---@param vocabulary Vocabulary
---@return integer steps
---@return integer plain_steps how many of them come before the first disturbance
local function plan_length(self, vocabulary)
  if not self.is_mix then
    local steps = vocabulary.most_steps // 4 + self.choices:below(vocabulary.most_steps * 3 // 4)
    return steps, self.choices:below(vocabulary.plain_steps, 0.5)
  elseif self.t:is_newest_of_era() then
    return vocabulary.mix_steps[self.t.transport], vocabulary.plain_steps
  end
  return BRIEF_STEPS, BRIEF_STEPS
end

---A conversation that leaves out some kinds of step has longer runs of the others, and gets deeper into them.
---@param self GeneratedConversation
---@param kinds StepKind[]
---@return table<StepKind, number>
local function weigh(self, kinds)
  local weights = {}
  for _, kind in ipairs(kinds) do
    weights[kind] = kind.weight * (self.is_mix and 1 or self.choices:pick({ 1, 1, 0.05, 0.05, 4 }))
  end
  return weights
end

---@param t Context
---@return boolean whether it is being shrunk, and has shown what it was to
local function has_shown_enough(t)
  return values.filter(t.job.shrinking and t.recorder.judge.findings or {}, function(finding)
    return finding.id == t.job.shrinking.id and finding.broken > 0
  end)[1] ~= nil
end

---@param t Context
---@param vocabulary Vocabulary
function Conversation.play(t, vocabulary)
  local job = t.job
  local self = setmetatable({
    t = t,
    choices = Choices.new(job.run.case),
    checked = require(vocabulary.module).new(t),
    is_mix = job.run.case == "mix",
    is_modern = protocol.is_modern(t.revision),
    previous = "",
    queued = {},
    deadline = event_loop.now() + MOST_TIMEOUTS * t.timeout_ms,
    lines = {},
  }, Conversation)

  -- These only steer what is drawn, so a list of choices has no need of them.
  self.choices:begin_step()
  local steps, plain_steps = plan_length(self, vocabulary)
  local weights = weigh(self, vocabulary.kinds)
  local choices = Choices.new(job.run.case .. " steps", job.choices)
  self.choices = choices
  job.played = { module = vocabulary.module, peer = self.checked, lines = self.lines, choices = choices.made }

  local is_disturbed = false
  choices:begin_step()
  vocabulary.open(self)
  for step = 1, job.choices and #job.choices or steps do
    if not self.checked:review() or has_shown_enough(t) then
      break
    elseif not self:has_room() then
      t:note(
        ("the subject is slow or says much, so the conversation ends after %d of its %d steps"):format(
          step - 1,
          steps
        )
      )
      break
    elseif not choices:begin_step() then
      break
    end
    local lines_before = #self.lines
    self.may_end = job.choices ~= nil or not self.is_mix or step > steps * LAST_PART
    local is_closing = self.is_mix and step > math.max(steps - plain_steps, plain_steps)
    local queued = table.remove(self.queued, 1) or is_closing and vocabulary.closing
    local kind = choices:deal(vocabulary.kinds, function(kind)
      local is_due = job.choices
        or kind == queued
        or not queued and (kind.is_plain or step > plain_steps and not is_disturbed)
      return is_due and (not kind.when or kind.when(self)) and weights[kind]
    end, "step", "step after " .. self.previous)
    if kind then
      kind.play(self)
      self.previous, is_disturbed = tostring(kind), self.is_mix and kind.disturbs or false
    end
    if #self.lines == lines_before then
      choices:drop_step()
    end
  end
  self.checked:finish()
end

return Conversation
