-- Finds credentials in text by the name that stands before them, and what resources and prompts hold.
-- Each function takes time in proportion to the text.
local search = require("native.search")
local values = require("harness.lua.core.values")

local BACKSLASH = ("\\"):byte()

---How the name of a credential ends, in lower case and with "_" for "-".
local ENDINGS = {
  "token",
  "secret",
  "password",
  "passwd",
  "passphrase",
  "credential",
  "credentials",
  "assertion",
  "code_verifier",
  "key_pem",
  "apikey",
  "api_key",
  "accesskey",
  "access_key",
  "secretkey",
  "secret_key",
  "privatekey",
  "private_key",
  "authorization",
  "cookie",
}

---On a command line, in a URL that the user gives and in a header, a wider guess costs nothing.
local LOOSE_ENDINGS = { "key", "auth", "pass", "pwd", "pat", "sig", "signature", "jwt", "bearer" }

local SHORTEST_CODE = 16
local MOST_NAMES = 256

local secrets = {}

---@alias Mask fun(secret: string): string

---@param name string
---@param is_loose? boolean
---@return boolean
local function is_name(name, is_loose)
  name = name:lower():gsub("-", "_")
  for _, ending in ipairs(ENDINGS) do
    if name:sub(-#ending) == ending then
      return name ~= "progresstoken"
    end
  end
  return is_loose and values.has(LOOSE_ENDINGS, name:sub(-16):match("%w*$")) or false
end

-- The same few names come in every message.
local strict_names, loose_names, count = {}, {}, 0

---@param name string
---@param is_loose? boolean
---@return boolean
function secrets.is_name(name, is_loose)
  local known = is_loose and loose_names or strict_names
  local verdict = known[name]
  if verdict == nil then
    verdict, count = is_name(name, is_loose), count + 1
    known[name] = verdict
    if count % MOST_NAMES == 0 then
      strict_names, loose_names = {}, {}
    end
  end
  return verdict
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
---@param searched string that text, or a copy of its length in which to look for `ending`
---@param ending string
---@param mask Mask
---@return string
local function mask_after(text, searched, ending, mask)
  local pieces, kept, from = {}, 1, 1
  while true do
    local _, name_end = searched:find(ending, from, true)
    if not name_end then
      return table.concat(pieces) .. text:sub(kept)
    end
    from = name_end + 1
    local first, last = value_after(text, from)
    if first and searched:sub(math.max(name_end - 13, 1), name_end):match("[%w_]*$") ~= "progresstoken" then
      pieces[#pieces + 1] = text:sub(kept, first - 1) .. mask(text:sub(first, last))
      kept, from = last + 1, last + 1
    end
  end
end

local SPELLINGS = {}
for _, ending in ipairs(ENDINGS) do
  SPELLINGS[#SPELLINGS + 1] = ending
  SPELLINGS[#SPELLINGS + 1] = ending:find("_") and ending:gsub("_", "-") or nil
end

local may_have_named = search.for_any({ "code=", "@", table.unpack(SPELLINGS) })

---Whether some part of a text could pass `is_name`, even loosely.
secrets.may_have_name =
  search.for_any(table.move(LOOSE_ENDINGS, 1, #LOOSE_ENDINGS, #SPELLINGS + 1, values.merge(SPELLINGS)))

---@param text string
---@param mask Mask
---@return string
function secrets.mask_named(text, mask)
  if not may_have_named(text) then
    return text
  end
  local lower = text:lower()
  for _, ending in ipairs(SPELLINGS) do
    if lower:find(ending, 1, true) then
      text = mask_after(text, lower, ending, mask)
      lower = text:lower()
    end
  end
  -- This name is too common to be masked wherever it stands.
  if lower:find("code=", 1, true) then
    text = ("&" .. text)
      :gsub("([?&]code=)([^&%s\"'\\]+)", function(name, code)
        return #code >= SHORTEST_CODE and name .. mask(code) or nil
      end)
      :sub(2)
  end
  return not lower:find("@", 1, true) and text
    or (
      text:gsub('(://[^%s/:@"]*:)([^%s/@"]+)@', function(user, password)
        return user .. mask(password) .. "@"
      end)
    )
end

---For a command line or a URL of the user's: NAME=VALUE and --NAME VALUE, quoted or not.
---@param text string
---@param mask Mask
---@return string
function secrets.mask_assigned(text, mask)
  local function replace(name, sign, value)
    return secrets.is_name(name, true) and name .. sign .. mask(value) or nil
  end
  text = secrets.mask_named(text, mask)
  for _, before in ipairs({ "%f[%w_-]([%w_-]+)(=", "%f[%w_-](%-%-?[%w_-]+)( +" }) do
    text = text:gsub(before .. "')([^']+)", replace):gsub(before .. '")([^"$][^"]*)', replace)
    text = text:gsub(before .. ")([^%s&;|'\"$-][^%s&;|'\"]*)", replace)
  end
  return (
    text:gsub("([Bb]earer +)([^%s'\"$]+)", function(scheme, token)
      return (#token >= SHORTEST_CODE or token:find("%d")) and scheme .. mask(token) or nil
    end)
  )
end

---@param text string a message, or the beginning of one
---@param mask Mask
---@return string
function secrets.mask_content(text, mask)
  if
    text:find('"contents"%s*:%s*[%[{]')
    or text:find('"messages"%s*:%s*[%[{]')
    or text:find('"resource"%s*:%s*{')
  then
    for _, name in ipairs({ '"text', '"blob', '"data' }) do
      text = mask_after(text, text, name, mask)
    end
  end
  return text
end

local HOLD_RESULTS, KEPT_IN_RESULTS =
  { content = true, structuredContent = true }, { type = true, mimeType = true }
local DEEPER = { ["{"] = 1, ["["] = 1, ["}"] = -1, ["]"] = -1 }

---Masks the strings in the content of tools' results. Names and the shape stay.
---@param text string messages, or the beginning of one
---@param mask Mask
---@return string
function secrets.mask_results(text, mask)
  local pieces, kept, name, depth = {}, 1, nil, 0
  local at = text:find('"result"%s*:')
  while at do
    local character, close = text:sub(at, at), at
    if character == '"' then
      repeat
        close = text:find('["\\\n]', close + (text:byte(close) == BACKSLASH and 2 or 1)) or #text + 1
      until text:byte(close) ~= BACKSLASH
      local inner = text:sub(at + 1, close - 1)
      if text:find("^%s*:", close + 1) then
        name = inner
      elseif (depth > 0 or HOLD_RESULTS[name]) and not KEPT_IN_RESULTS[name] then
        pieces[#pieces + 1], kept = text:sub(kept, at) .. mask(inner), close
      end
    elseif depth > 0 or HOLD_RESULTS[name] and DEEPER[character] > 0 then
      depth, name = depth + DEEPER[character], nil
    end
    at = text:find('["%[%]{}]', close + 1)
  end
  return table.concat(pieces) .. text:sub(kept)
end

---For where no name tells, as in the environment that a host gives its server.
---@param value string
---@return boolean whether it is long and mixed enough to be a key, and is no path or URL
function secrets.looks_like_one(value)
  local run = value:match("^[%w][%w_+=.:/-]*$") and not value:find("://", 1, true) and value or ""
  for word in run:gmatch("[%w+=]+") do
    if #word >= SHORTEST_CODE and word:find("%d") and word:find("%a") then
      return true
    end
  end
  return run:find("^%x+%-%x+%-%x+%-%x+%-%x+$") ~= nil and #run == 36
end

return secrets
