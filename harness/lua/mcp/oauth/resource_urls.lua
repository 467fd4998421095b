-- What a resource identifier stands for, and the well-known addresses of OAuth's documents.
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local resource_urls = {}

---@param named any
---@return boolean whether it has a scheme, and no fragment
function resource_urls.is_absolute(named)
  return type(named) == "string" and named:find("^%a[%w+.-]*:") ~= nil and not named:find("#", 1, true)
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
function resource_urls.covers(identifier, endpoint)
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
function resource_urls.of_resource_metadata(endpoint)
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
function resource_urls.of_issuer_metadata(issuer)
  local parts = assert(url.parse(issuer))
  local origin, path = parts.origin, without_slash(parts.path)
  return distinct({
    origin .. "/.well-known/oauth-authorization-server" .. path,
    origin .. "/.well-known/openid-configuration" .. path,
    origin .. path .. "/.well-known/openid-configuration",
  })
end

return resource_urls
