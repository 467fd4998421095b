-- All the randomness of a generated conversation: small whole numbers, drawn from a seed or read from a list.
-- 0 is always the plainest choice. Any list makes a valid conversation, so shrinking has only to edit lists.
local json = require("native.json")

---The choices of each step. The first step is the opening.
---@alias ChoiceList integer[][]

---@class Choices
---@field state integer
---@field replayed? ChoiceList
---@field place integer of the step
---@field made ChoiceList
---@field counts table<string, table<integer, integer>> how often each alternative was dealt, by key
local Choices = {}
Choices.__index = Choices

---@param seed string
---@param replayed? ChoiceList
---@return Choices
function Choices.new(seed, replayed)
  local state = 0
  for _, byte in ipairs({ seed:byte(1, -1) }) do
    state = (state ~ byte) * 0x100000001B3
  end
  return setmetatable(
    { state = state, replayed = replayed, place = 0, made = json.array(), counts = {} },
    Choices
  )
end

---SplitMix64. The generator of `math.random` is shared with whatever else wants a random number.
---@param self Choices
---@return number fraction from 0, and below 1
local function random(self)
  self.state = self.state + 0x9E3779B97F4A7C15
  local bits = (self.state ~ self.state >> 30) * 0xBF58476D1CE4E5B9
  bits = (bits ~ bits >> 27) * 0x94D049BB133111EB
  return ((bits ~ bits >> 31) >> 11) / 2 ^ 53
end

---@return boolean began false at the end of a list
function Choices:begin_step()
  self.place = self.place + 1
  if self.replayed and not self.replayed[self.place] then
    return false
  end
  table.insert(self.made, json.array())
  return true
end

---Forgets a step that came to nothing.
function Choices:drop_step()
  table.remove(self.made)
end

---@param self Choices
---@param count integer
---@param drawn integer what to take unless there is a list
---@return integer choice from 0, and below `count`
local function choose(self, count, drawn)
  local step = self.made[#self.made]
  step[#step + 1] = self.replayed and math.min(self.replayed[self.place][#step + 1] or 0, count - 1) or drawn
  return step[#step]
end

---@param count integer
---@param plainness? number the share of draws that are 0 in any case
---@return integer choice from 0, and below `count`
function Choices:below(count, plainness)
  return choose(self, count, random(self) < (plainness or 0) and 0 or math.floor(random(self) * count))
end

---@param share number
---@return boolean
function Choices:chance(share)
  return choose(self, 2, random(self) < share and 1 or 0) == 1
end

---@generic T
---@param list T[] with the plainest first
---@param plainness? number
---@return T? item nil if the list is empty
function Choices:pick(list, plainness)
  return list[self:below(math.max(#list, 1), plainness) + 1]
end

---Favours what has had less than its share so far under each of the keys, so that even a short conversation
---gets round to everything, and to everything after everything.
---@generic T
---@param list T[]
---@param weigh fun(item: T): any its weight, or nothing if it cannot be had now
---@param ... string
---@return T? item
function Choices:deal(list, weigh, ...)
  local tallies, best, least = {}, 1, math.huge
  for i, key in ipairs({ ... }) do
    self.counts[key] = self.counts[key] or {}
    tallies[i] = self.counts[key]
  end
  for i, item in ipairs(list) do
    local weight, had = weigh(item), random(self) * #tallies
    for _, tally in ipairs(tallies) do
      had = had + (tally[i] or 0)
    end
    if weight and had / weight < least then
      best, least = i, had / weight
    end
  end
  best = choose(self, math.max(#list, 1), best - 1) + 1
  for _, tally in ipairs(tallies) do
    tally[best] = (tally[best] or 0) + 1
  end
  return list[best] and weigh(list[best]) and list[best] or nil
end

return Choices
