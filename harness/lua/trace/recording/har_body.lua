-- A body as a HAR file has it: as text or Base64, still compressed, in part, or not at all.
local host = require("native.host")
local inflate = require("native.inflate")
local json = require("native.json")
local limits = require("harness.lua.core.limits")
local values = require("harness.lua.core.values")

local get = values.get

---@param part any
---@param name string in lower case
---@return string?
local function header_of(part, name)
  for _, field in ipairs(values.array(get(part, "headers"))) do
    local given = type(field) == "table" and field.name
    if type(given) == "string" and #given == #name and given:lower() == name then
      return tostring(field.value)
    end
  end
end

---@param size any
---@param bytes string
---@return boolean
local function exceeds(size, bytes)
  return (tonumber(size) or 0) > #bytes
end

---@param bytes string
---@return boolean
local function is_text(bytes)
  local _, bad = utf8.len(bytes)
  -- A cut may fall within the last character.
  return (not bad or bad > #bytes - 3) and not bytes:find("[\0-\8\14-\31]")
end

---@param part any an entry's request or response
---@return string? bytes decoded; nil if the body was not saved, or cannot be decoded
---@return boolean? is_cut
return function(part)
  local body, length = get(part, "postData") or get(part, "content"), header_of(part, "content-length")
  local saved = get(body, "text")
  if type(saved) ~= "string" or saved == "" then
    return length == "0" and "" or nil
  elseif body.encoding == "base64" then
    saved = host.unbase64(saved) or host.unbase64(saved:sub(1, #saved // 4 * 4))
  end
  local is_coded = (header_of(part, "content-encoding") or "identity"):lower() ~= "identity"
  if not saved then
    return nil
  elseif not (is_coded or saved:find("^\x1F\x8B")) or is_text(saved) then
    local sent = not is_coded and (length or part.postData and part.bodySize)
    local is_short = exceeds(body.size, saved)
      or exceeds(sent, saved)
      or tostring(body.comment):find("runcated")
    return saved, is_short and json.decode(saved) == nil
  end
  local most = limits.get("limit_message_bytes")
  local bytes = inflate.new():feed(saved, most)
  if not bytes or #bytes > most or not is_text(bytes) then
    return nil
  end
  -- Gzip ends with the size of what it holds.
  local lacks_end = saved:find("^\x1F\x8B") and saved:sub(-4) ~= ("<I4"):pack(#bytes)
  local is_short = lacks_end
    or exceeds(length, saved)
    or exceeds(body.size, bytes) and exceeds(body.size, saved)
  return bytes, is_short and json.decode(bytes) == nil
end
