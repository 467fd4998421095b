-- Keeps credentials out of everything that is written. A mask carries a fingerprint, so values that
-- were equal are still equal, and rules that compare them work on a recording too.
local host = require("native.host")
local secrets = require("harness.lua.trace.secrets")
local values = require("harness.lua.core.values")

local MASK_START = "[redacted"

-- The harness's own words, in events and findings. A secret that happens to spell one must not
-- change a verdict.
local STRUCTURE = {}
for key in
  ("id event from how role revision revisions transport transports features checks verdict met"):gmatch("%S+")
do
  STRUCTURE[key] = true
end

-- A credential is also masked wherever else it turns up, unless it is so short that it could be any
-- word of the traffic. Of those in the traffic's headers, the latest are.
local SHORTEST_SECRET = 8
local MOST_SEEN = 64

---@class Redactor
---@field is_off? boolean
---@field hides_content? boolean
---@field hides_results? boolean those of tools too
---@field has_masked? boolean
---@field headers table<string, true> the user's own, whatever their names
---@field known string[] first the user's own credentials
---@field own_count integer
---@field mask Mask
local Redactor = {}
Redactor.__index = Redactor

---@param text string
---@return boolean
function Redactor.has_mask(text)
  return text:find(MASK_START, 1, true) ~= nil
end

---@param text string
---@return string
function Redactor.without_fingerprints(text)
  return (text:gsub("%[redacted:%x+%]", "[redacted]"))
end

---@param secret string
function Redactor:know(secret)
  if #secret >= SHORTEST_SECRET and not values.has(self.known, secret) and not Redactor.has_mask(secret) then
    table.insert(self.known, secret)
  end
  if #self.known > self.own_count + MOST_SEEN then
    table.remove(self.known, self.own_count + 1)
  end
end

---@param value string a header's
function Redactor:learn(value)
  for word in value:gmatch("[^%s;,]+") do
    -- Of a cookie, the part after its name.
    self:know(word:match("^[%w_.-]+=([^=].*)") or word)
  end
end

---@param own_headers? string[] the user's, as "Name: value"
---@param is_off? boolean
---@return Redactor
function Redactor.new(own_headers, is_off)
  local self = setmetatable({ headers = {}, known = {}, own_count = 0, is_off = is_off }, Redactor)
  function self.mask(secret)
    if secret == "" or Redactor.has_mask(secret) then
      return secret
    end
    self.has_masked = true
    return ("%s:%s]"):format(MASK_START, host.fingerprint(secret))
  end
  for _, line in ipairs(own_headers or {}) do
    local name, value = line:match("^([^:]*):(.*)")
    self.headers[name:lower()] = true
    self:learn(value)
    self.own_count = #self.known
  end
  return self
end

---@param words string[] of a command
---@param mask Mask
---@return string[]
local function mask_words(words, mask)
  local masked = {}
  for i, word in ipairs(words) do
    local option = (words[i - 1] or ""):match("^%-%-?[%w_-]+$")
    local name, value = word:match("^([%w_-]+=)(.+)")
    if option and secrets.is_name(option, true) and not word:find("^%-") then
      masked[i] = mask(word)
    elseif name and secrets.is_name(name:sub(1, -2), true) and not value:find("[%s{]") then
      masked[i] = name .. mask(value)
    else
      masked[i] = secrets.mask_assigned(word, mask)
    end
  end
  return masked
end

---It knows the credentials in the job's headers, URL, commands and calls.
---@param job? Job
---@param hides_content? boolean
---@return Redactor
function Redactor.for_job(job, hides_content)
  local self = Redactor.new(job and job.headers, job and job.keep_secrets)
  self.hides_content, self.hides_results = hides_content, hides_content and job and job.call_read_only
  for _, secret in ipairs(job and job.secrets or {}) do
    self:know(secret)
    self.own_count = #self.known
  end
  for _, words in
    ipairs(job and {
      job.command or {},
      job.calls or {},
      values.get(job.own_tools, "arguments") or {},
      job.urls or {},
      job.driver or {},
      { job.url },
      { job.start },
    } or {})
  do
    mask_words(words, function(secret)
      self:know(secret)
      self.own_count = #self.known
      return secret
    end)
  end
  return self
end

---@param text string
---@return string
function Redactor:scrub_text(text)
  text = self.hides_content and secrets.mask_content(text, self.mask) or text
  text = self.hides_results and secrets.mask_results(text, self.mask) or text
  if self.is_off then
    return text
  end
  text = secrets.mask_named(text, self.mask)
  for _, secret in ipairs(self.known) do
    if text:find(secret, 1, true) then
      text = text:gsub(secret:gsub("%p", "%%%0"), self.mask(secret))
    end
  end
  return text
end

---@param words string[] those of a command, or any texts that may quote one
---@return string[]
function Redactor:scrub_words(words)
  return self:scrub(mask_words(words, self.mask))
end

---@generic T
---@param value T text, or a JSON value, which is left as it is
---@return T scrubbed
function Redactor:scrub(value)
  if self.is_off and not self.hides_content then
    return value
  elseif type(value) ~= "table" then
    return type(value) == "string" and self:scrub_text(value) or value
  end
  local copy = setmetatable({}, getmetatable(value))
  for key, member in pairs(value) do
    local kind = not STRUCTURE[key] and type(member)
    if kind == "string" then
      local is_secret = type(key) == "string"
        and not self.is_off
        and (secrets.is_name(key) or self.headers[key:lower()])
      copy[key] = is_secret and self.mask(member) or self:scrub_text(member)
    else
      copy[key] = kind == "table" and self:scrub(member) or member
    end
  end
  return copy
end

---@param head string
---@return string
function Redactor:scrub_head(head)
  if self.is_off then
    return head
  elseif not (next(self.headers) or secrets.may_have_name(head) or head:find("?", 1, true)) then
    return self:scrub_text(head)
  end
  local target_end = head:find("[\r\n]") or #head + 1
  local start, fields = head:sub(1, target_end - 1), head:sub(target_end)
  fields = fields:gsub("\n([^:\r\n]*):[ \t]*([^\r\n]*)", function(name, value)
    if self.headers[name:lower()] or secrets.is_name(name, true) then
      -- The attributes of a cookie that is being set are no secret.
      self:learn(name:lower() == "set-cookie" and value:match("^[^;]*") or value)
      local scheme = value:match("^[Bb]earer +") or value:match("^[Bb]asic +") or value:match("^DPoP +") or ""
      return ("\n%s: %s%s"):format(name, scheme, self.mask(value:sub(#scheme + 1)))
    end
  end)
  return self:scrub_text(
    (start:find("?", 1, true) and secrets.mask_assigned(start, self.mask) or start) .. fields
  )
end

return Redactor
