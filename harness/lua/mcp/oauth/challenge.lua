-- The Bearer scheme in the WWW-Authenticate and Authorization headers.
local values = require("harness.lua.core.values")

local WORD = "^[%w!#$%%&'*+.^_`|~-]+"

local challenge = {}

---@param parameters table<string, any>
---@return string
function challenge.format(parameters)
  local parts = {}
  for i, name in ipairs(values.keys(parameters)) do
    parts[i] = (' %s="%s"'):format(name, (parameters[name]:gsub('[\\"]', "\\%0")))
  end
  return "Bearer" .. table.concat(parts, ",")
end

---@param header string
---@param at integer
---@return string value
---@return integer after
local function read_value(header, at)
  if header:sub(at, at) ~= '"' then
    return header:match("^([^%s,]*)()", at)
  end
  local stop = header:find('[\\"]', at + 1)
  while stop and header:sub(stop, stop) == "\\" do
    stop = header:find('[\\"]', stop + 2)
  end
  stop = stop or #header + 1
  return header:sub(at + 1, stop - 1):gsub("\\(.)", "%1"), stop + 1
end

---@param header? string with any number of challenges
---@return table<string, string>? parameters of the Bearer challenge, by lower-case name
function challenge.parse(header)
  local bearer, current
  local at = header and header:find("[^%s,]")
  while header and at do
    local word = header:match(WORD, at) or header:sub(at, at)
    local after = at + #word
    local sign = header:find("%S", after)
    if sign and header:sub(sign, sign) == "=" then
      local value
      value, after = read_value(header, header:match("^%s*()", sign + 1))
      if current then
        current[word:lower()] = value
      end
    else
      bearer = bearer or word:lower() == "bearer" and {} or nil
      current = word:lower() == "bearer" and bearer or nil
    end
    at = header:find("[^%s,]", after)
  end
  return bearer
end

---@param header? string an Authorization header
---@return string? token
function challenge.token_in(header)
  return header and header:sub(1, 7):lower() == "bearer " and header:match("%S+", 8) or nil
end

return challenge
