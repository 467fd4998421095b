-- Notes what unscripted traffic kept from being judged. Any of it means that the result is not a pass.
local TrafficLog = require("harness.lua.trace.traffic_log")
local values = require("harness.lua.core.values")

local UNAUTHORIZED = "the server answered HTTP 401, and no authorized request followed. Sign in with the "
  .. "client, or give the proxy a token with --header 'Authorization: Bearer ...'"

-- libcurl's words, with any of its TLS libraries.
local TLS_WORDS = { "SSL", "TLS", "gnutls", "certificate" }

---@class Omissions
---@field texts table<string, string> the first of each kind
---@field challenged table<string, true> the methods that got 401, and have not been served since
---@field on_first? fun(text: string)
local Omissions = {}
Omissions.__index = Omissions

---@return Omissions
function Omissions.new()
  return setmetatable({ texts = {}, challenged = {} }, Omissions)
end

---@param kind string
---@param text string
function Omissions:note(kind, text)
  if not self.texts[kind] then
    self.texts[kind] = text
    if self.on_first then
      self.on_first(text)
    end
  end
end

---@param detail string libcurl's
function Omissions:unreachable(detail)
  for _, word in ipairs(TLS_WORDS) do
    if detail:find(word, 1, true) then
      local words = "TLS with the server failed: %s; SSL_CERT_FILE names the certificates to trust"
      return self:note("tls", words:format(values.clip(detail)))
    end
  end
  self:note(
    "unreachable",
    "a request was not judged, as the server could not be reached: " .. values.clip(detail)
  )
end

---@param side Side a response that the proxy cannot keep the client through
function Omissions:redirect(side)
  local words = "the server redirected the client with HTTP %d to %s, and what followed was not judged: only "
    .. "a 307 or 308 within the server's origin is; give --url the final address"
  self:note("redirect", words:format(side.status, values.show(side.headers.location or "")))
end

---@param exit Event
---@param request Message
function Omissions:died(exit, request)
  local words = "the server %s after its input had ended, and never answered %s"
  self:note("died", words:format(TrafficLog.exit(exit), request:summary()))
end

---@param channel Channel whose response's head has come through the proxy
function Omissions:follow_authorization(channel)
  local status, method = channel.server.status, channel.opening and channel.opening.method
  if status == 401 and (method or channel.client.verb == "GET") then
    self.challenged[method or "GET"] = true
    self:note("unauthorized", UNAUTHORIZED)
  elseif status < 300 then
    self.challenged[method or channel.client.verb] = nil
    if channel.client.headers.authorization or not next(self.challenged) then
      self.challenged, self.texts.unauthorized = {}, nil
    end
  end
end

---@return string[]
function Omissions:list()
  local texts = {}
  for i, kind in ipairs(values.keys(self.texts)) do
    texts[i] = self.texts[kind]
  end
  return texts
end

return Omissions
