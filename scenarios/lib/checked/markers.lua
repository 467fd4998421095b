-- Numbers that a request carries and its answer may repeat, which shows whose answer it is.
local markers = {}

local FIRST = 7310001

markers.COUNT = 98

---@param place integer from 0
---@return integer
function markers.nth(place)
  return FIRST + place
end

---@param text string
---@return table<string, true>
function markers.within(text)
  local found = {}
  for marker in text:gmatch("73100%d%d") do
    found[marker] = true
  end
  return found
end

return markers
