-- Runs a scenario's body, and then closes what it left open.
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local hangs = require("harness.lua.scenario.hangs")
local loader = require("harness.lua.scenario.loader")
local under_circumstances = require("harness.lua.scenario.circumstances")
local values = require("harness.lua.core.values")

-- How long a subject may keep a scenario waiting. The rest of the deadline in harness/run/run.c is for closing.
local MOST_TIMEOUTS, LEAST_MS = 4.9, 2500
-- How Lua says that a value is missing.
local OF_NIL = { "a nil value", "got nil", "with nil", "assertion failed" }

---@param judge Judge
---@param file ScenarioFile
---@return boolean whether it names no requirement, or the rule of one has judged something
local function has_reached_rule(judge, file)
  local named = loader.checks_of(file, judge.requirements)
  for _, finding in ipairs(judge.findings) do
    if values.has(named, finding.id) then
      return true
    end
  end
  return not named[1]
end

---@param reason string
---@return Failure
local function unjudged(reason)
  return { stop = { verdict = "not-exercised", reason = reason, control_failed = true }, located = true }
end

---@param t Context
---@param field "missed"|"awaited"|"unanswered"
---@return any value of the first client that has one
local function of_clients(t, field)
  for _, client in ipairs(t.clients) do
    if client[field] then
      return client[field]
    end
  end
end

---At the deadline the supervisor would blame the script, and drop all that it has found.
---@param t Context
---@param is_over fun(): boolean
local function stop_if_kept_waiting(t, is_over)
  local allowed_ms = math.max(t.timeout_ms * MOST_TIMEOUTS, LEAST_MS)
  local left_ms = allowed_ms
  repeat
    if coroutines.wait(is_over, left_ms) then
      return
    end
    left_ms = t.renewed_at and t.renewed_at + allowed_ms - event_loop.now() or 0
  until left_ms <= 0
  if t.has_timed_out or next(hangs.waits(t.job).timed_out) or of_clients(t, "awaited") then
    local words = "the subject was silent or slow for most of %.1f s, which --timeout raises"
    errors.raise(unjudged(words:format(allowed_ms / 1000)))
  end
end

---@param t Context
---@param failure? Failure
---@return Failure? failure as it has to be reported, given what the subject withheld
local function account_for_subject(t, failure)
  local message, unanswered = failure and failure.message, of_clients(t, "unanswered")
  if not message then
    local missed = t.missed or of_clients(t, "missed")
    return missed and not values.get(failure, "stop", "control_failed") and unjudged(missed) or failure
  end
  for _, words in ipairs(unanswered and OF_NIL or {}) do
    if message:find(words, 1, true) then
      return unjudged(
        ("%s met with %s, and the scenario could not go on (%s)"):format(
          unanswered.sent.method,
          unanswered:describe(),
          message
        )
      )
    end
  end
  return failure
end

---All at once, so that a server which answers no DELETE costs one wait.
---@param clients Client[]
local function end_sessions(clients)
  local left = #clients
  for _, client in ipairs(clients) do
    coroutines.spawn(function()
      client:end_session()
      left = left - 1
    end)
  end
  coroutines.wait(function()
    return left == 0
  end)
end

---@param t Context
---@param body fun()
---@return Failure?
local function run_in_time(t, body)
  local is_over = false
  local _, failure = coroutines.run(function()
    if not t.served then
      coroutines.spawn(function()
        stop_if_kept_waiting(t, function()
          return is_over
        end)
      end)
    end
    body()
  end)
  is_over = true
  return account_for_subject(t, failure)
end

---@param t Context
---@param file ScenarioFile
---@param begin fun() gives `t` its subject
---@return Failure?
return function(t, file, begin)
  local declared, case = assert(file.declared), t.job.run.case
  local function play()
    if not t.circumstances then
      begin()
    end
    declared.run(t, case and declared.cases[case] or {})
    if
      not t:has_reached_check() and not has_reached_rule(t.recorder.judge --[[@as Judge]], file)
    then
      t:skip(t.NOTHING_CHECKED)
    end
  end
  local failure = under_circumstances(t, file, function(body)
    return run_in_time(t, body or play)
  end)
  if failure and failure.message then
    return failure
  end
  local closed, trouble = coroutines.run(function()
    if t.subject then
      t.subject:close_all()
    end
    if t.reuse then
      t.reuse:settle()
    end
    end_sessions(t.clients)
  end)
  return closed and failure or trouble
end
