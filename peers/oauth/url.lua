-- URLs and forms.
local values = require("harness.runtime.values")

local DEFAULT_PORTS = { http = "80", https = "443" }
local LOOPBACK = { localhost = true, ["127.0.0.1"] = true, ["[::1]"] = true }

---@class Url
---@field scheme string in lower case, like the host
---@field host string
---@field origin string with no default port
---@field path string
---@field query string with its question mark, or empty
---@field fragment string with its hash, or empty

local url = {}

---Strict on purpose: whatever another parser might find another host in is no URL here.
---@param text any
---@return Url? parts nil unless it is a plain http or https URL
function url.parse(text)
  if type(text) ~= "string" or text:find("[^!-~]") then
    return nil
  end
  local scheme, authority, rest = text:match("^(%a+)://([^/?#]*)(.*)")
  local host = authority and (authority:match("^%[[%x:]+%]") or authority:match("^[%w._-]+"))
  local port = host and authority:sub(#host + 1)
  scheme = host and scheme:lower()
  if not DEFAULT_PORTS[scheme] or not (port == "" or port:find("^:%d+$")) then
    return nil
  end
  local path, query, fragment = rest:match("^([^?#]*)([^#]*)(.*)")
  return {
    scheme = scheme,
    host = host:lower(),
    origin = scheme .. "://" .. host:lower() .. (port == ":" .. DEFAULT_PORTS[scheme] and "" or port),
    path = path,
    query = query,
    fragment = fragment,
  }
end

---@param text any
---@return boolean
function url.is_loopback(text)
  return LOOPBACK[values.get(url.parse(text), "host")] == true
end

---@param path string
---@return string
local function without_slash(path)
  return path:sub(-1) == "/" and path:sub(1, -2) or path
end

---Whether a resource identifier stands for an endpoint: it is that, or a part of the origin that has it.
---@param identifier any
---@param endpoint string
---@return boolean
function url.covers(identifier, endpoint)
  local outer, inner = url.parse(identifier), assert(url.parse(endpoint))
  local start = outer and without_slash(outer.path) .. "/"
  return outer ~= nil and outer.origin == inner.origin and (inner.path .. "/"):sub(1, #start) == start
end

---@param list string[]
---@return string[] distinct in the same order
local function distinct(list)
  local seen = {}
  return values.filter(list, function(item)
    local is_new = not seen[item]
    seen[item] = true
    return is_new
  end)
end

---@param endpoint string
---@return string[] places where its resource metadata may be, in the order to try
function url.of_resource_metadata(endpoint)
  local parts = assert(url.parse(endpoint))
  local root = parts.origin .. "/.well-known/oauth-protected-resource"
  return distinct({
    root .. (parts.path == "/" and "" or parts.path),
    root .. without_slash(parts.path),
    root,
  })
end

---@param issuer string
---@return string[] places where its metadata may be, in the order to try
function url.of_issuer_metadata(issuer)
  local parts = assert(url.parse(issuer))
  local origin, path = parts.origin, without_slash(parts.path)
  return distinct({
    origin .. "/.well-known/oauth-authorization-server" .. path,
    origin .. "/.well-known/openid-configuration" .. path,
    origin .. path .. "/.well-known/openid-configuration",
  })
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
  return url.decode_form(address:match("%?([^#]*)") or "")
end

---@param address string
---@param fields table<string, string>
---@return string
function url.with_query(address, fields)
  return address .. (address:find("?", 1, true) and "&" or "?") .. url.encode_form(fields)
end

return url
