-- Plays a scenario again under other circumstances (docs/circumstances.md). One replay under all of them at
-- once pairs each of its checks with each circumstance. What breaks only then is narrowed down to one.
local declaration = require("harness.lua.rules.declaration")
local json = require("native.json")
local values = require("harness.lua.core.values")

local ADDED = 3
local AGAIN = "when played again"

---@class Circumstance
---@field name string
---@field words string for a finding
---@field applies? fun(t: Context, first: Play): any
---@field excludes? string one that it cannot be combined with. It then has a replay of its own

---An ordinary request that worked in the first play, and did not in a replay.
---@class Setback
---@field outcome Outcome
---@field what string
---@field id? string the requirement that this breaks, if it is known to be the circumstance's doing

---One play of a scenario. It stands between the scenario and its peers.
---@class Play
---@field CIRCUMSTANCES Circumstance[]
---@field new fun(t: Context, has: table<string, true>, previous?: Play): Play
---@field can_be_repeated fun(self: any): boolean
---@field finish fun(self: any) ends what it began, and what the scenario left under way
---@field close fun(self: any) ends its connections too
---@field setback fun(self: any, first: any): Setback?

---What came of a replay that did not in the first play.
---@class Difference
---@field chosen Circumstance[]
---@field broken string[] IDs
---@field setback? Setback
---@field stop? Stop a control that failed
---@field is_silent? boolean
---@field has_hung? boolean that, or another wait ran out

---@class Replays
---@field t Context
---@field kind Play
---@field first Play
---@field latest Play
---@field run fun(body?: fun()): Failure? the scenario, or something else
---@field known table<string, true> what the first play broke
---@field failure? Failure a mistake of the script's, or a driver that was lost
local Replays = {}
Replays.__index = Replays

---A fault that strikes in every scenario would otherwise be searched for, or waited out, in each.
---@type { subject?: string, causes: table<string, Circumstance>, hangs: table<string, integer> }
local learnt = { causes = {}, hangs = {} }

---@param name string
---@return boolean
local function is_hanging(name)
  return (learnt.hangs[name] or 0) >= 2
end

---The cases of a scenario take turns, if a client is judged on both transports.
---@param t Context
---@param file ScenarioFile
---@return boolean
local function has_turn(t, file)
  local job, declared = t.job, assert(file.declared)
  local names = values.keys(declared.cases or {})
  local has_both = job.subject.transports[2] and #job.transports ~= 1 and not declared.transport
  for place, name in ipairs(has_both and names[3] and names or {}) do
    if name == job.run.case and not declared.cases[name].transport then
      -- Neighbours often differ in one way throughout, which is not to go with the transport.
      return (place % 4 < 2) == (t.transport == "http")
    end
  end
  return true
end

---@param t Context
---@param file ScenarioFile
---@return string[]? except the circumstances that the scenario cannot be played in; nil if it is played once
local function exceptions(t, file)
  local job, declared = t.job, assert(file.declared)
  local wanted = values.get(declared.cases, job.run.case, "circumstances")
  if wanted == nil then
    wanted = declared.circumstances
  end
  if
    wanted == false
    or not t.is_replayable
    or not (wanted or file.is_built_in)
    or job.circumstances == "none"
    or not t:catalogue_has(ADDED)
    or not (
      job.circumstances == "each"
      or job.circumstances == "all"
      or t:is_newest_of_era(declaration.revisions(declared)) and has_turn(t, file)
    )
  then
    return nil
  end
  return values.get(wanted, "except") or {}
end

---@param t Context
---@return table<string, integer> counts by ID, without those of profiles that were not chosen
local function breaks(t)
  local counts, judge, chosen = {}, t.recorder.judge, t.job.profiles
  ---@cast judge -nil
  for _, finding in ipairs(judge.findings) do
    local profile = judge:requirement(finding.id).profile
    if not profile or values.has(chosen, profile) or values.has(chosen, "all") then
      counts[finding.id] = (counts[finding.id] or 0) + finding.broken
    end
  end
  return counts
end

---@param t Context
---@return boolean whether a request of a scripted client has timed out
local function has_met_silence(t)
  return values.filter(t.clients, function(client)
    return client.unanswered and client.unanswered.timed_out
  end)[1] ~= nil
end

---@param chosen Circumstance[]
---@return string
local function words_of(chosen)
  local words = {}
  for i, circumstance in ipairs(chosen) do
    words[i] = circumstance.words
  end
  return words[1] and table.concat(words, ", ") or AGAIN
end

---@param chosen Circumstance[]
---@return Difference
function Replays:play(chosen)
  local t, has, before = self.t, {}, breaks(self.t)
  for _, circumstance in ipairs(chosen) do
    has[circumstance.name] = true
  end
  t:renew_deadline()
  local words = words_of(chosen)
  local circumstances = { names = json.array(values.keys(has)), words = words }
  t.recorder:record({ event = "note", message = "the scenario " .. words, circumstances = circumstances })
  t.circumstances, t.has_timed_out, t.recorder.count = has, nil, 0
  for _, client in ipairs(t.clients) do
    client.unanswered = nil
  end
  local previous = self.latest
  local play = self.kind.new(t, has, previous)
  local failure = not has.used and self.run(function()
    previous:close()
  end) or self.run() or {}
  self.latest = play
  local is_silent = has_met_silence(t)
  if failure.stop then
    t:note("this replay went no further: " .. failure.stop.reason)
  end
  self.failure = failure.message and failure or self.run(function()
    play:finish()
  end)
  local after = breaks(t)
  return {
    chosen = chosen,
    broken = values.filter(values.keys(after), function(id)
      return after[id] > (before[id] or 0) and not self.known[id]
    end),
    setback = play:setback(self.first),
    stop = values.get(failure.stop, "control_failed") and failure.stop or nil,
    is_silent = is_silent,
    has_hung = is_silent or t.has_timed_out,
  }
end

---@param difference Difference
---@return string[] symptoms beside a broken requirement, all else is taken for its consequence
local function symptoms(difference)
  local other = difference.setback and difference.setback.what
    or difference.stop and "a control"
    or difference.is_silent and "a silence"
  return difference.broken[1] and difference.broken or { other or nil }
end

---Plays each circumstance by itself, until all that went wrong has been seen again.
---@param found Difference
---@return Difference narrowest
function Replays:narrow(found)
  local left, narrowest, singles = symptoms(found), found, { {} }
  for _, circumstance in ipairs(found.chosen) do
    local is_likeliest = learnt.causes[left[1]] == circumstance
    table.insert(singles, is_likeliest and 1 or #singles + 1, { circumstance })
  end
  -- A server that has died would fail them all.
  for _, single in ipairs(found.chosen[2] and not self.t.recorder.connection_lost and singles or {}) do
    if not left[1] or self.failure then
      break
    end
    local difference = self:play(single)
    left = values.filter(left, function(symptom)
      local is_seen = values.has(symptoms(difference), symptom)
      if is_seen then
        narrowest, learnt.causes[symptom] = difference, single[1]
      end
      return not is_seen
    end)
  end
  if narrowest.has_hung then
    -- A hang that has been seen only once may have been the machine's.
    for _, circumstance in ipairs(narrowest.chosen[1] and narrowest.chosen or { { name = AGAIN } }) do
      learnt.hangs[circumstance.name] = (learnt.hangs[circumstance.name] or 0)
        + (narrowest == found and 1 or 2)
    end
  end
  return narrowest
end

---@param chosen Circumstance[]
---@return Failure?
function Replays:judge(chosen)
  local t, found = self.t, self:play(chosen)
  if self.failure or not symptoms(found)[1] then
    return self.failure
  end
  local narrowest = self:narrow(found)
  local setback, words = narrowest.setback, words_of(narrowest.chosen)
  if self.failure or found.broken[1] or not (setback or narrowest.stop) then
    return self.failure or found.stop and { stop = found.stop }
  elseif setback and setback.id and not narrowest.chosen[2] then
    t:check(setback.id):succeeded(setback.outcome, setback.what .. ", which worked at first,")
    return nil
  end
  local why = setback and ("%s met with %s"):format(setback.what, setback.outcome:describe())
    or assert(narrowest.stop).reason
  local reason = ("what worked at first could not be judged %s: %s"):format(words, why)
  return { stop = { verdict = "not-exercised", reason = reason, control_failed = true } }
end

---@param all Circumstance[]
---@param extent? string as --circumstances has it
---@return Circumstance[][]
local function combinations(all, extent)
  local chosen = {}
  for bits = 0, (extent == "each" or extent == "all") and (1 << #all) - 1 or -1 do
    local some, names, is_possible = {}, {}, true
    for i, circumstance in ipairs(all) do
      some[#some + 1] = bits >> (i - 1) & 1 == 1 and circumstance or nil
      names[circumstance.name] = some[#some] == circumstance
    end
    for _, circumstance in ipairs(some) do
      is_possible = is_possible and not names[circumstance.excludes]
    end
    chosen[#chosen + 1] = is_possible and (extent == "all" or #some <= 1) and some or nil
  end
  local together = {}
  for _, circumstance in ipairs(extent ~= "all" and all or {}) do
    together[#together + 1] = not circumstance.excludes and circumstance or nil
  end
  chosen[#chosen + 1] = extent ~= "all" and together or nil
  for _, circumstance in ipairs(extent ~= "all" and extent ~= "each" and all or {}) do
    chosen[#chosen + 1] = circumstance.excludes and { circumstance } or nil
  end
  return chosen
end

---@param t Context
---@param file ScenarioFile
---@param run fun(body?: fun()): Failure? plays the scenario, or runs something else in its place
---@return Failure?
return function(t, file, run)
  local except = exceptions(t, file)
  if not except then
    return run()
  end
  local subject = t.job.url or table.concat(t.job.command, " ")
  learnt = learnt.subject == subject and learnt or { subject = subject, causes = {}, hangs = {} }
  local kind = require("harness.lua.scenario.circumstances." .. t.job.role)
  local first = kind.new(t, {})
  local failure = run()
  if
    failure
    or t.has_failed_check
    or t.has_timed_out
    or has_met_silence(t)
    or not first:can_be_repeated()
  then
    return failure
  end

  local replays =
    setmetatable({ t = t, kind = kind, first = first, latest = first, run = run, known = {} }, Replays)
  for id, count in pairs(breaks(t)) do
    replays.known[id] = count > 0 or nil
  end
  local possible = values.filter(kind.CIRCUMSTANCES, function(circumstance)
    local name, applies = circumstance.name, circumstance.applies
    return not values.has(except, name) and not is_hanging(name) and (not applies or applies(t, first))
  end)
  failure = run(function()
    first:finish()
  end)
  for _, chosen in ipairs(not is_hanging(AGAIN) and combinations(possible, t.job.circumstances) or {}) do
    failure = failure or replays:judge(chosen)
  end
  return failure
end
