-- URLs, which libcurl parses, and forms.
local native = require("native.url")
local values = require("harness.lua.core.values")

local LOOPBACK = { localhost = true, ["127.0.0.1"] = true, ["[::1]"] = true }

---@class Url
---@field scheme string in lower case, like the host
---@field user? string
---@field host string
---@field port? string unless it is the default
---@field origin string
---@field path string
---@field query string with its question mark, or empty
---@field target string the path and the query, as a request has them

local url = {}

---@param text string
---@param base? string what a relative reference is resolved against
---@return Url? parts nil if libcurl would not take it
function url.split(text, base)
  local parts = native.parse(text, base) --[[@as Url?]]
  if parts then
    parts.host, parts.query = (parts.host or ""):lower(), parts.query and "?" .. parts.query or ""
    parts.origin = ("%s://%s%s"):format(parts.scheme, parts.host, parts.port and ":" .. parts.port or "")
    parts.target = parts.path .. parts.query
  end
  return parts
end

---For a URL that a subject gives. What another parser might find another host in is none here. Its
---path is empty if none is written, since that makes it another identifier than one with "/".
---@param text any
---@return Url? parts nil unless it is a plain http or https URL
function url.parse(text)
  local is_plain = type(text) == "string" and not text:find("[^!-~]") and text:lower():find("^https?://[^/]")
  local parts = is_plain and url.split(text)
  if parts and not parts.user then
    parts.path = text:find("^%a+://[^/?#]*/") and parts.path or ""
    return parts
  end
end

---@param text any
---@return boolean
function url.is_loopback(text)
  return LOOPBACK[values.get(url.parse(text), "host")] == true
end

---@param text string
---@return string
local function escape(text)
  return (text:gsub("[^%w._~-]", function(byte)
    return ("%%%02X"):format(byte:byte())
  end))
end

---@param text string
---@return string
function url.unescape(text)
  return (
    text:gsub("%+", " "):gsub("%%(%x%x)", function(digits)
      return string.char(tonumber(digits, 16))
    end)
  )
end

---@param fields table<string, any>
---@return string
function url.encode_form(fields)
  local parts = {}
  for i, name in ipairs(values.keys(fields)) do
    parts[i] = escape(name) .. "=" .. escape(fields[name])
  end
  return table.concat(parts, "&")
end

---@param text string a form, or a query without its question mark
---@return table<string, string> fields without those that are empty, which OAuth counts as absent
function url.decode_form(text)
  local fields = {}
  for part in text:gmatch("[^&]+") do
    local name, value = part:match("^([^=]*)=?(.*)")
    fields[url.unescape(name)] = value ~= "" and url.unescape(value) or nil
  end
  return fields
end

---@param address string a URL or a request's target
---@return table<string, string>
function url.query_of(address)
  local query = address:match("%?([^#]*)")
  return query and url.decode_form(query) or {}
end

---@param address string
---@param fields table<string, string>
---@return string
function url.with_query(address, fields)
  return address .. (address:find("?", 1, true) and "&" or "?") .. url.encode_form(fields)
end

return url
