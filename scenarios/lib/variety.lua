-- Tries legal variations on a subject that took the plain form: many at once, and after a failure ever
-- fewer, until the one that it does not take can be named.
local TrafficLog = require("harness.lua.trace.traffic_log")
local event_loop = require("native.io")
local further = require("scenarios.lib.further")
local traffic = require("scenarios.lib.traffic")
local values = require("harness.lua.core.values")
local variations = require("harness.lua.mcp.variations")

local variety = {}

-- While narrowing, an answer counts as missing after a few times what the plain form took.
local LEAST_WAIT_MS, WAIT_FACTOR = 200, 4
local MOST_NAMED = 3

---The requirement for each kind of variation: the first that binds the run.
local REQUIREMENTS = {
  member = { "message:members:reads-any-form" },
  unknown = { "message:members:ignores-unknown" },
  extension = { "lifecycle:extensions:ignores-unknown" },
  schema = { "schema:constructs:any-taken" },
  id = { "jsonrpc:response:echoes-id" },
  text = { "stdio:framing:reads-any-spelling", "http:body:reads-any-spelling" },
  stream = { "http:stream:reads-any-spelling", "http:body:reads-any-spelling" },
  framing = { "http:body:reads-any-framing" },
  ["media-type"] = { "http:media-type:takes-parameters" },
  ["media-type-case"] = { "http:media-type:any-case" },
  accept = { "http:accept:reads-any-spelling" },
  header = { "http:headers:others-ignored" },
  url = { "http:endpoint:keeps-url" },
  order = { "jsonrpc:response:amid-other-messages" },
  ["same-id"] = { "jsonrpc:id:per-direction" },
  challenge = { "auth:challenge:understood" },
  document = { "auth:documents:reads-any-form" },
  endpoint = { "auth:endpoints:keeps-url" },
  credential = { "auth:credentials:opaque" },
  token = { "auth:token:server:reads-any-form" },
}

---Whoever fails the second of a pair compares the whole value, and would fail the first for the same fault.
local FOLLOWS_FROM = { ["http:media-type:any-case"] = "http:media-type:takes-parameters" }

variety.OF_MEMBERS = { "member", "unknown", "extension" }
variety.OF_BODIES = { "text", "framing", "media-type", "media-type-case", "header" }

---@param ... string[] kinds of variation
---@return string[] ids for a scenario's `checks`
function variety.checks(...)
  local ids = {}
  for _, kind in ipairs(values.join(...)) do
    table.move(REQUIREMENTS[kind], 1, #REQUIREMENTS[kind], #ids + 1, ids)
  end
  return ids
end

---What came of sending some variations.
---@class Attempt
---@field problem? string what the subject did instead of taking them
---@field cited any[] the evidence
---@field is_silent? boolean the time ran out
---@field is_excused? boolean it is a refusal that the subject, or a gatekeeper before it, is entitled to

---Gives nil if the subject can no longer be reached.
---@alias Try fun(group: Variation[], timeout_ms: number): Attempt?

---@param t Context
---@param variation Variation
---@return string? id nil if none binds this run
function variety.requirement_of(t, variation)
  return values.filter(REQUIREMENTS[variation.kind], function(id)
    local requirement = t.recorder.judge:requirement(id)
    return values.has(requirement.revisions, t.revision) and values.has(requirement.transports, t.transport)
  end)[1]
end

---@param t Context
---@param what string
---@param group Variation[]
---@param failure Attempt of the whole group
---@param try Try
---@return Variation[] culprits
---@return Attempt failure of those
local function find_culprits(t, what, group, failure, try)
  local began = event_loop.now()
  local plain = try({}, t.timeout_ms)
  if not plain then
    failure.problem = failure.problem .. ", and after that the subject could not be reached"
    return group, failure
  end
  -- If the plain form no longer works either, no difference can be blamed.
  t:control({
    ok = not plain.problem,
    describe = function()
      return ("%s in its plain form: %s"):format(what, plain.problem)
    end,
  })
  local wait_ms = math.max(t:scaled(LEAST_WAIT_MS), math.ceil(WAIT_FACTOR * (event_loop.now() - began)))
  local last = failure
  local culprits = variations.narrow(group, function(part)
    local attempt = try(part, failure.is_silent and math.min(wait_ms, t.timeout_ms) or t.timeout_ms)
    last = attempt and attempt.problem and attempt or last
    return attempt == last
  end)
  if last ~= failure and last.is_silent then
    -- A short wait can run out on a busy machine.
    local again = try(culprits, math.min(math.max(traffic.grace_ms(t), wait_ms), t.timeout_ms))
    if not (again and again.problem) then
      return group, failure
    end
    last = again
  end
  return culprits, last
end

---@param culprits Variation[]
---@return string
local function name_of(culprits)
  local names = {}
  for i = 1, math.min(#culprits, MOST_NAMED) do
    names[i] = culprits[i].name
  end
  local more = #culprits > MOST_NAMED and (" and %d other legal differences"):format(#culprits - MOST_NAMED)
  return table.concat(names, " and ") .. (more or "")
end

---The requirements that each scenario run has seen fail. Their other variations are left out, since they
---could only repeat the finding, and would hide the rest of their group.
---@type table<Context, table<string, true>>
local failed = setmetatable({}, { __mode = "k" })

---A failure goes to one requirement, even if it took several variations.
---@param t Context
---@param what string
---@param group Variation[]
---@param attempt Attempt
local function report(t, what, group, attempt)
  local expected, is_reported = ("%s with %s is taken like the plain form"):format(what, name_of(group)), {}
  for _, variation in ipairs(attempt.problem and { group[1] } or group) do
    local id = assert(variety.requirement_of(t, variation))
    if not is_reported[id] then
      is_reported[id], failed[t][id] = true, attempt.problem and true
      t:check(id, table.unpack(attempt.cited)):that(not attempt.problem, expected, attempt.problem)
    end
  end
end

---Makes the crash of a client an outcome like any other, where it would otherwise end the scenario in an error.
---@param t Context
---@param try Try
---@return Try
local function surviving(t, try)
  return function(group, timeout_ms)
    local driver = t.subject
    driver.may_exit = group[1] ~= nil
    local attempt = try(group, timeout_ms)
    driver.may_exit = nil
    if attempt and driver.exit then
      t.subject = driver:restart()
      attempt.problem, attempt.is_excused = "the client's process " .. TrafficLog.exit(driver.exit), nil
    end
    return attempt
  end
end

---Each attempt on a server can cost the start of a process, and its revisions of one era share their parsers.
---@param t Context
---@return boolean whether the first group, which is the fullest form, is enough
local function is_brief(t)
  return t.job.role == "server" and not further.is_in_full(t)
end

---@param t Context
---@param what string the message, for the report
---@param all Variation[]
---@param try Try
---@return boolean is_reachable
function variety.try(t, what, all, try)
  failed[t], try = failed[t] or {}, t.subject and surviving(t, try) or try
  local is_done = {}
  while true do
    local group = variations.together(values.filter(all, function(variation)
      local id = variety.requirement_of(t, variation)
      return id and not (failed[t][id] or failed[t][FOLLOWS_FROM[id]] or is_done[variation])
    end))[1]
    local attempt = group and try(group, t.timeout_ms)
    if not attempt then
      return not group
    end
    if attempt.problem then
      group, attempt = find_culprits(t, what, group, attempt, try)
    end
    for _, variation in ipairs(group) do
      is_done[variation] = true
    end
    if not attempt.is_excused then
      report(t, what, group, attempt)
    end
    if not attempt.problem and is_brief(t) then
      return true
    end
  end
end

---As `try`, if the plain form is taken. Whether that has to be is for other scenarios to say.
---@param t Context
---@param what string
---@param all Variation[]
---@param try Try
---@return boolean is_reachable
function variety.try_if_taken(t, what, all, try)
  local plain = try({}, t.timeout_ms)
  return plain ~= nil and (plain.problem ~= nil or variety.try(t, what, all, try))
end

---Ends the scenario unless the plain form is taken, of which the same holds.
---@param t Context
---@param what string
---@param try Try
function variety.control(t, what, try)
  local plain = try({}, t.timeout_ms)
  if not plain or plain.problem then
    t:skip(("needs %s to work in its plain form: %s"):format(what, plain and plain.problem or "no answer"))
  end
end

return variety
