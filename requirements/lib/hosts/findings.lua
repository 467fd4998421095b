-- Holds a server's responses against the limits of the hosts that were chosen, and words what is found.
local data = require("requirements.lib.hosts.limits")
local measures = require("requirements.lib.hosts.measures")
local values = require("harness.lua.core.values")

local MOST_PLACES_TOLD = 20

local findings = {}

---@type table<string, string>, table<string, string[]>
local TITLES, CHOSEN_BY = {}, {}
for _, host in ipairs(data.HOSTS) do
  TITLES[host.name] = host.title
  for _, name in ipairs({ host.name, host.extends }) do
    CHOSEN_BY[name] = CHOSEN_BY[name] or {}
    table.insert(CHOSEN_BY[name], "hosts:" .. host.name)
    table.insert(CHOSEN_BY[name], not host.is_opt_in and "hosts" or "hosts:" .. host.name)
  end
end

---@param id string without "hosts:"
---@return string[] profiles those that choose a host with such a limit
function findings.profiles_of(id)
  local profiles = {}
  for _, limit in ipairs(data.LIMITS) do
    for _, profile in ipairs(limit.id == id and CHOSEN_BY[limit.host] or {}) do
      profiles[profile] = true
    end
  end
  return values.keys(profiles)
end

---Somewhere that some limits are passed.
---@class Excess
---@field words string which tool, where in it, and what is there
---@field limits HostLimit[]

---What has been found in the pages of one listing so far, or in any other response.
---@class Review
---@field excesses table<string, Excess[]> by requirement
---@field names table<any, true> of the tools
---@field totals table<HostLimit, integer>
---@field is_fresh table<string, true> the requirements that the latest response broke

---@class HostState
---@field limits HostLimit[]
---@field by_cursor table<string, Review> the listing that each continues
---@field by_response table<Message, Review>

---@type table<Judge, HostState>
local states = setmetatable({}, { __mode = "k" })

---@param judge Judge
---@return HostState
local function state_of(judge)
  states[judge] = states[judge]
    or {
      by_cursor = {},
      by_response = setmetatable({}, { __mode = "k" }),
      limits = values.filter(data.LIMITS, function(limit)
        return values.filter(CHOSEN_BY[limit.host], function(profile)
          return values.has(judge.profiles, profile)
        end)[1]
      end),
    }
  return states[judge]
end

---A place is told once. What only alters it there goes with what is worse.
---@param review Review
---@param limits HostLimit[]
---@param by_name table<string, Measure>
---@param thing any
---@param label string
---@param is_mild table<string, true>
local function measure(review, limits, by_name, thing, label, is_mild)
  ---@type table<string, Excess>
  local worst = {}
  for _, takes_mild in ipairs({ false, true }) do
    ---@type table<string, Excess>
    local own = {}
    for _, limit in ipairs(limits) do
      local look = (is_mild[limit.id] or false) == takes_mild and by_name[limit.measure]
      if look then
        look(limit, thing, function(pointer, what)
          local key = limit.id .. " " .. pointer
          local excess = own[key] or takes_mild and worst[pointer] or nil
          if not excess then
            excess = { words = ("%s at %s"):format(label, values.clip(pointer)), limits = {} }
            own[key], worst[pointer] = excess, worst[pointer] or not takes_mild and excess or nil
            review.excesses[limit.id], review.is_fresh[limit.id] = review.excesses[limit.id] or {}, true
            table.insert(review.excesses[limit.id], excess)
          end
          if what and not excess.words:find("(" .. what .. ")", 1, true) then
            excess.words = ("%s (%s)"):format(excess.words, what)
          end
          table.insert(excess.limits, limit)
        end)
      end
    end
  end
end

---@param review Review
---@param limits HostLimit[]
local function judge_totals(review, limits)
  local excesses = {}
  for _, limit in ipairs(limits) do
    local total = review.totals[limit]
    if total and total > limit.most then
      local words = ("the listing at /tools (%d %s)"):format(total, measures.totals[limit.measure].noun)
      excesses[limit.id], review.is_fresh[limit.id] = excesses[limit.id] or {}, true
      table.insert(excesses[limit.id], { words = words, limits = { limit } })
    end
  end
  review.excesses = values.merge(review.excesses, excesses)
end

---@param state HostState
---@param response Message
---@param is_mild table<string, true>
---@return Review
local function review_of(state, response, is_mild)
  local request = response.request --[[@as Message]]
  local limits = state.limits
  ---@type any
  local cursor = request.params.cursor or false
  local review = state.by_cursor[cursor] or { excesses = {}, names = {}, totals = {} }
  state.by_cursor[cursor], review.is_fresh = nil, {}
  if request.method ~= "tools/list" then
    local label = request.method == "tools/call" and "the result of " .. values.show(request.params.name, 80)
    measure(review, limits, measures.of_response, response, label or "the server", is_mild)
    return review
  end
  for _, tool in ipairs(values.filter(values.array(response.body.tools), values.is_object)) do
    measure(review, limits, measures.of_tool, tool, "tool " .. values.show(tool.name, 200), is_mild)
    -- A page may be asked for twice.
    for _, limit in ipairs(not review.names[tool.name or tool] and limits or {}) do
      local total = measures.totals[limit.measure]
      review.totals[limit] = total and (review.totals[limit] or 0) + total.count(tool)
    end
    review.names[tool.name or tool] = true
  end
  judge_totals(review, limits)
  if type(response.body.nextCursor) == "string" then
    state.by_cursor[response.body.nextCursor] = review
  end
  return review
end

---@param excesses Excess[]
---@return string words the places that pass the same limits, and then what each host does about them
local function words_for(excesses)
  local groups, by_effects = {}, {}
  for _, excess in ipairs(excesses) do
    local effects = {}
    for i, limit in ipairs(excess.limits) do
      effects[i] = ("%s %s [%s]"):format(TITLES[limit.host], limit.effect:format(limit.most), limit.source)
    end
    local key = table.concat(effects, " | ")
    groups[#groups + 1], by_effects[key] = not by_effects[key] and key or nil, by_effects[key] or {}
    table.insert(by_effects[key], excess.words)
  end
  local parts = {}
  for _, effects in ipairs(groups) do
    local places = by_effects[effects]
    table.move(places, 1, math.min(#places, MOST_PLACES_TOLD), #parts + 1, parts)
    parts[#parts + 1] = #places > MOST_PLACES_TOLD and ("and %d more"):format(#places - MOST_PLACES_TOLD)
      or nil
    parts[#parts + 1] = effects
  end
  return table.concat(parts, " | ")
end

---@param id string without "hosts:"
---@param expected string
---@param is_mild table<string, true> the requirements that only warn
---@param is_total? boolean only the end of a listing shows that it is met
---@return fun(check: RuleCheck, response: Message) rule
function findings.rule(id, expected, is_mild, is_total)
  return function(check, response)
    local state = state_of(check.judge)
    if not state.limits[1] then
      return
    end
    state.by_response[response] = state.by_response[response] or review_of(state, response, is_mild)
    local review, is_page = state.by_response[response], response.request.method == "tools/list"
    if review.is_fresh[id] then
      local observed = words_for(review.excesses[id])
      check:that(false, expected, observed)
      -- A finding keeps its first break, and the author needs those of the later pages too.
      local excesses, told = review.excesses[id], check.state[check.revision]
      if not told or told.review == review or told.first == excesses[1].words and #excesses > told.count then
        check.state[check.revision] = { review = review, first = excesses[1].words, count = #excesses }
        local finding = check.finding --[[@as Finding]]
        finding.observed = observed
      end
    elseif
      not is_page or next(review.names) and not (is_total and type(response.body.nextCursor) == "string")
    then
      check:that(true, expected)
    end
  end
end

return findings
