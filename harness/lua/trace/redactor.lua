-- Keeps credentials out of everything that is written. A mask carries a fingerprint, so values that
-- were equal are still equal, and rules that compare them work on a recording too.
local host = require("native.host")
local values = require("harness.lua.core.values")

local MASK_START = "[redacted:"
local BACKSLASH = ("\\"):byte()

local HEADERS = { "authorization", "proxy-authorization", "cookie", "set-cookie", "x-api-key", "api-key" }

---JSON members and URL or form parameters, by the end of their name in lower case.
local NAME_ENDINGS =
  { "token", "secret", "password", "api_key", "apikey", "assertion", "code_verifier", "key_pem" }

-- The harness's own words, in events and findings. A secret that happens to spell one must not
-- change a verdict.
local STRUCTURE = {}
for key in
  ("id event from how role revision revisions transport transports features checks verdict"):gmatch("%S+")
do
  STRUCTURE[key] = true
end

-- A header's value is also masked wherever else it turns up, unless it is so short that it could
-- be any word of the traffic.
local SHORTEST_SECRET = 8
local SHORTEST_CODE = 16
local MOST_SECRETS = 64

---@class Redactor
---@field is_off? boolean
---@field headers table<string, true> those whose values are masked
---@field secrets string[] the latest values seen in them
local Redactor = {}
Redactor.__index = Redactor

---@param secret string
---@return string
local function mask(secret)
  return (secret == "" or secret:find(MASK_START, 1, true)) and secret
    or MASK_START .. host.fingerprint(secret) .. "]"
end

---@param text string
---@return boolean
function Redactor.has_mask(text)
  return text:find(MASK_START, 1, true) ~= nil
end

---@param name string
---@return boolean
local function is_secret_name(name)
  name = name:lower()
  for _, ending in ipairs(NAME_ENDINGS) do
    if name:sub(-#ending) == ending then
      return name ~= "progresstoken"
    end
  end
  return false
end

---@param value string a header's
function Redactor:learn(value)
  for word in value:gmatch("[^%s;,]+") do
    -- Of a cookie, the part after its name.
    word = word:match("^[%w_.-]+=([^=].*)") or word
    if #word >= SHORTEST_SECRET and not values.has(self.secrets, word) and not Redactor.has_mask(word) then
      table.insert(self.secrets, word)
    end
    if #self.secrets > MOST_SECRETS then
      table.remove(self.secrets, 1)
    end
  end
end

---@param own_headers? string[] the user's, as "Name: value"
---@param is_off? boolean
---@return Redactor
function Redactor.new(own_headers, is_off)
  local self = setmetatable({ headers = {}, secrets = {}, is_off = is_off }, Redactor)
  for _, name in ipairs(HEADERS) do
    self.headers[name] = true
  end
  for _, line in ipairs(own_headers or {}) do
    local name, value = line:match("^([^:]*):(.*)")
    self.headers[name:lower()] = true
    self:learn(value)
  end
  return self
end

---The value that follows a name, in JSON, in JSON inside a string, or in a URL or a form.
---@param text string
---@param at integer just after the name
---@return integer? first
---@return integer last
local function value_after(text, at)
  local first, after = text:match("^=()[^&%s\"'\\]*()", at)
  if first then
    return first, after - 1
  end
  local quote
  quote, first = text:match('^(\\*")%s*:%s*%1()', at)
  -- Each level of nesting doubles the backslashes, so a quote closes the value only if the number
  -- before it is that of the opening quote, give or take whole escaped backslashes.
  after = first and text:find('"', first, true)
  while after do
    local backslashes = 0
    while text:byte(after - backslashes - 1) == BACKSLASH do
      backslashes = backslashes + 1
    end
    if backslashes % (2 * #quote) == #quote - 1 then
      return first, after - #quote
    end
    after = text:find('"', after + 1, true)
  end
  return first, #text
end

---@param text string
---@param ending string
---@return string
local function mask_named(text, ending)
  local lower, pieces, kept, from = text:lower(), {}, 1, 1
  while true do
    local _, name_end = lower:find(ending, from, true)
    if not name_end then
      return table.concat(pieces) .. text:sub(kept)
    end
    from = name_end + 1
    local first, last = value_after(text, from)
    if first and is_secret_name(lower:sub(math.max(name_end - 15, 1), name_end):match("[%w_]*$")) then
      pieces[#pieces + 1] = text:sub(kept, first - 1) .. mask(text:sub(first, last))
      kept, from = last + 1, last + 1
    end
  end
end

---An authorization code, in a query or a form. The name is too common to be masked wherever it stands.
---@param text string
---@return string
local function mask_codes(text)
  local masked = ("&" .. text):gsub("([?&]code=)([^&%s\"'\\]+)", function(name, code)
    return #code >= SHORTEST_CODE and name .. mask(code) or nil
  end)
  return masked:sub(2)
end

---@param text string
---@return string
function Redactor:scrub_text(text)
  local lower = text:lower()
  for _, ending in ipairs(NAME_ENDINGS) do
    text = lower:find(ending, 1, true) and mask_named(text, ending) or text
  end
  text = lower:find("code=", 1, true) and mask_codes(text) or text
  for _, secret in ipairs(self.secrets) do
    if text:find(secret, 1, true) then
      text = text:gsub(secret:gsub("%p", "%%%0"), mask(secret))
    end
  end
  return text
end

---@generic T
---@param value T text, or a JSON value, which is left as it is
---@return T scrubbed
function Redactor:scrub(value)
  if self.is_off then
    return value
  elseif type(value) ~= "table" then
    return type(value) == "string" and self:scrub_text(value) or value
  end
  local copy = setmetatable({}, getmetatable(value))
  for key, member in pairs(value) do
    local is_secret = type(key) == "string"
      and type(member) == "string"
      and (is_secret_name(key) or self.headers[key:lower()])
    copy[key] = STRUCTURE[key] and member or is_secret and mask(member) or self:scrub(member)
  end
  return copy
end

---@param head string
---@return string
function Redactor:scrub_head(head)
  if self.is_off then
    return head
  end
  local lower, names_one = head:lower(), false
  for name in pairs(self.headers) do
    names_one = names_one or lower:find(name, 1, true) ~= nil
  end
  return self:scrub_text(
    not names_one and head
      or (
        head:gsub("\n([^:\r\n]*):[ \t]*([^\r\n]*)", function(name, value)
          if self.headers[name:lower()] then
            -- The attributes of a cookie that is being set are no secret.
            self:learn(name:lower() == "set-cookie" and value:match("^[^;]*") or value)
            local scheme = value:match("^[Bb]earer +")
              or value:match("^[Bb]asic +")
              or value:match("^DPoP +")
              or ""
            return ("\n%s: %s%s"):format(name, scheme, mask(value:sub(#scheme + 1)))
          end
        end)
      )
  )
end

return Redactor
