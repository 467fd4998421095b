-- Finds a key that is written twice, which decoding hides.
local json = require("native.json")
local values = require("harness.lua.core.values")

---@param text string
---@param start integer of a string's opening quote
---@return integer finish its closing quote
local function string_end(text, start)
  local at = assert(text:find('["\\]', start + 1))
  while text:sub(at, at) == "\\" do
    at = assert(text:find('["\\]', at + 2))
  end
  return at
end

---@param text string valid JSON
---@param path string[] the keys that lead to an object
---@return string? key the first that is repeated in it
return function(text, path)
  -- For each container that is open, the key that it is the value of.
  local open, seen, key = {}, {}, ""
  local wanted = { "", table.unpack(path) }
  local at = text:find('["{}%[%]]')
  while at do
    local mark, finish = text:sub(at, at), at
    if mark == '"' then
      finish = string_end(text, at)
      local is_key = text:find("^%s*:", finish + 1) ~= nil
      key = is_key and json.decode(text:sub(at, finish)) or ""
      if is_key and #open == #wanted and values.same(open, wanted) then
        if seen[key] then
          return key
        end
        seen[key] = true
      end
    elseif mark == "{" or mark == "[" then
      open[#open + 1], key = key, ""
    else
      open[#open] = nil
    end
    at = text:find('["{}%[%]]', finish + 1)
  end
end
