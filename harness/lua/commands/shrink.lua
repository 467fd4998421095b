-- The "shrink" job: one more try at making a failing conversation smaller. Each try is a job, so that it has
-- a deadline, and the subject can be started again before it. The search keeps no state: it is run from its
-- start each time, on the outcomes of the earlier tries.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local json = require("native.json")
local play = require("harness.lua.commands.play")
local shrink = require("harness.lua.commands.shrink.passes")
local values = require("harness.lua.core.values")
local write_source = require("harness.lua.commands.shrink.source")

-- A race does not show each time.
local REPLAYS = 3
-- While a hang is shrunk, each try that shows it lasts for this share of the timeout.
local HURRIED_TIMEOUT = 1 / 5
-- After so many timeouts, the smallest so far will do. Nobody asked for the mix of a default run.
local MOST_TIMEOUTS, MOST_FOR_MIX = 12, 4

---@class Shrinking
---@field id? string the requirement that has to break,
---@field error? string or else the error in which the run has to end
---@field tries? Replayed[]

---@class Replayed
---@field fails boolean
---@field broken string[] all the requirements that it broke
---@field began number
---@field is_late boolean the time for shrinking is up
---@field has_waited? boolean it took a whole timeout
---@field choices ChoiceList those that were made
---@field source string
---@field steps string

---@class NextTry
---@field choices? ChoiceList by default, those of the seed
---@field is_quick? boolean a subject that has shown no fault is used again
---@field is_hurried? boolean the timeout is short

---Quick tries may mislead, so what they come to has to fail as it would for the user.
---@return Replayed? smallest
---@return boolean is_steady it failed each time that it was played again
local function search()
  local is_late = false
  local function failing(try)
    local replayed = coroutine.yield(try)
    is_late = replayed.is_late
    return replayed.fails and replayed or nil
  end
  local function shrunk(start, manner)
    return shrink(start, function(choices)
      return not is_late and failing(values.merge(manner, { choices = choices })) or nil
    end)
  end
  local function count_failures(replayed)
    local count, most = 0, replayed.has_waited and 1 or REPLAYS
    for _ = 1, most do
      count = count + (failing({ choices = replayed.choices }) and 1 or 0)
    end
    return count / most
  end

  local first
  for _ = 1, REPLAYS do
    first = first or failing({})
  end
  if not first then
    return nil, false
  end
  local smallest = shrunk(first, { is_quick = true, is_hurried = first.has_waited })
  local share = smallest ~= first and count_failures(smallest) or 0
  if share == 0 then
    smallest = shrunk(first, {})
    share = count_failures(smallest)
  end
  return smallest, share == 1
end

---@param message? string of an error
---@return string gist without the numbers of events, which shrinking changes
local function gist_of(message)
  return ((message or ""):gsub("#%d+", "#"))
end

---@param job Job
---@param try NextTry
---@return Replayed
---@return boolean is_unharmed the subject can be used again
---@return KeptDriver? kept
local function replay(job, try)
  local sought, began = assert(job.shrinking), event_loop.now()
  local timeouts = job.run.case == "mix" and MOST_FOR_MIX or MOST_TIMEOUTS
  local deadline = (values.get(sought.tries, 1, "began") or began) + timeouts * job.timeout_ms
  if job.kept and not try.is_quick then
    coroutines.close(job.kept.handle)
    job.kept = nil
  end
  job.hung, job.verbose, job.run.transcript, job.choices = nil, nil, nil, try.choices
  job.timeout_ms = try.is_hurried and math.ceil(job.timeout_ms * HURRIED_TIMEOUT) or job.timeout_ms

  local answer = play(job)

  local broken = json.array()
  for _, finding in ipairs(answer.findings) do
    broken[#broken + 1] = finding.broken > 0 and finding.id or nil
  end
  local replayed = {
    fails = job.played ~= nil
      and gist_of(answer.error) == gist_of(sought.error)
      and (not sought.id or values.has(broken, sought.id)),
    broken = broken,
    began = began,
    is_late = event_loop.now() > deadline,
    has_waited = answer.duration_ms >= job.timeout_ms,
  }
  if replayed.fails or job.played and not try.choices then
    replayed.choices = job.played.choices
    replayed.source, replayed.steps = write_source(job, "A conversation from " .. job.run.name)
  end
  local is_unharmed = not (replayed.fails or replayed.has_waited or answer.subject_lost or answer.error)
  return replayed, is_unharmed, job.role == "client" and answer.kept or nil
end

---@param job Job
---@return table
return function(job)
  local tries, searching = json.array(values.get(job.shrinking, "tries")), coroutine.create(search)
  local _, try = assert(coroutine.resume(searching))
  for _, replayed in ipairs(tries) do
    _, try = assert(coroutine.resume(searching, replayed))
  end
  local replayed, is_unharmed, kept = replay(job, try)
  local _, outcome, is_steady = assert(coroutine.resume(searching, replayed))
  tries[#tries + 1] = replayed
  if coroutine.status(searching) ~= "dead" then
    local keeps = outcome.is_quick and is_unharmed
    return { shrinking = { tries = tries, keeps_subject = keeps }, kept = keeps and kept or nil }
  end
  return { shrinking = values.merge(outcome or tries[1], { is_steady = is_steady }) }
end
