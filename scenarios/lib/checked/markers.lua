-- Numbers that a request carries and its answer may repeat, which shows whose answer it is.
local markers = {}

markers.COUNT = 98

---They lie far apart and unevenly, so that a tool which calculates does not get from one to another.
---@param place integer from 0
---@return integer
function markers.nth(place)
  return 7300001 + place * 1009 + place * place % 89
end

local IS_MARKER = {}
for place = 0, markers.COUNT - 1 do
  IS_MARKER[tostring(markers.nth(place))] = true
end

---@param text string
---@return table<string, true>
function markers.within(text)
  local found = {}
  for digits in text:gmatch("%f[%d]73%d%d%d%d%d") do
    found[digits] = IS_MARKER[digits]
  end
  return found
end

return markers
