-- Whether task ids could be guessed.
local values = require("harness.lua.core.values")

local ids = {}

ids.SAMPLE_SIZE = 8

local LEAST_BITS = 64

---What the places where the ids differ could hold, if each took any character that is seen in them.
---@param sample string[]
---@return number
local function varying_bits(sample)
  local alphabet, places, longest = {}, 0, 0
  for _, id in ipairs(sample) do
    longest = math.max(longest, #id)
  end
  for place = 1, longest do
    local seen = {}
    for _, id in ipairs(sample) do
      seen[id:sub(place, place)] = true
    end
    if #values.keys(seen) > 1 then
      alphabet, places = values.merge(alphabet, seen), places + 1
    end
  end
  return places * math.log(math.max(#values.keys(alphabet), 1), 2)
end

---@param check Check
---@param sample string[]
function ids.check_unguessable(check, sample)
  local bits = varying_bits(sample)
  check:that(
    bits >= LEAST_BITS,
    ("ids that differ by %d bits or more"):format(LEAST_BITS),
    ("about %.0f bits in %s"):format(bits, values.show(sample))
  )
end

return ids
