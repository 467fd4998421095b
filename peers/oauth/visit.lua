-- One HTTP request to the scripted issuer or the protected resource, and the means to answer it.
local challenge = require("harness.lua.mcp.oauth.challenge")
local json = require("native.json")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local LONGEST_CARRIED = 600

---Changes to a document or a set of parameters: members to set, where false removes one, or a
---function that changes it in place.
---@alias Edit table|fun(document: table)

---@class Visit
---@field exchange Exchange
---@field seq integer
---@field verb string
---@field origin string as the client named it
---@field target string
---@field path string
---@field headers table<string, string>
---@field body string
---@field is_json boolean its body is a JSON object, whatever Content-Type says
---@field params table those of its query, and of its form or its JSON body
---@field token? string the one in its Authorization header
---@field endpoint? string what it was for: "metadata", "register", "authorize", "token", "mcp" and so on
---@field status? integer
---@field sent? table the document or the parameters that it was answered with
---@field method? string that of its MCP message
---@field is_admitted? boolean the resource let it through
---@field client? Registration whom the issuer took it to be from
---@field grant? Grant what it redeemed, or what its token stands for
local Visit = {}
Visit.__index = Visit

---@param exchange Exchange
---@return Visit
function Visit.new(exchange)
  local side = exchange.channel.client
  local document = json.decode(side.body)
  local is_json = values.is_object(document)
  return setmetatable({
    exchange = exchange,
    seq = side.seq,
    verb = side.verb,
    origin = values.get(url.parse("http://" .. (side.headers.host or "")), "origin") or "http://127.0.0.1",
    target = side.target,
    path = side.target:match("^[^?]*"),
    headers = side.headers,
    body = side.body,
    is_json = is_json,
    params = values.merge(url.query_of(side.target), is_json and document or url.decode_form(side.body)),
    token = challenge.token_in(side.headers.authorization),
  }, Visit)
end

---@param document table
---@param edit? Edit
---@return table document
function Visit.edited(document, edit)
  if type(edit) == "function" then
    edit(document)
  else
    for name, member in pairs(edit or {}) do
      document[name] = member or nil
    end
  end
  return document
end

---@param visits Visit[]
---@param endpoint string
---@return Visit[]
function Visit.to(visits, endpoint)
  return values.filter(visits, function(visit)
    return visit.endpoint == endpoint
  end)
end

---@param status integer
---@param headers? Headers
---@param body? string
function Visit:respond(status, headers, body)
  self.status = status
  self.exchange:respond(status, headers, body)
end

---@param status integer
---@param document table
function Visit:answer(status, document)
  self.sent = document
  self:respond(
    status,
    { ["Content-Type"] = "application/json", ["Cache-Control"] = "no-store" },
    json.encode(document)
  )
end

---@param code string one of OAuth's
---@param description string
function Visit:refuse(code, description)
  self:answer(code == "invalid_client" and 401 or 400, { error = code, error_description = description })
end

---@param text string
---@return boolean
function Visit:reveals(text)
  return (self.exchange.request_head .. self.body):find(text, 1, true) ~= nil
end

---@param self Visit
---@return string? text what the request carried, masked before it is cut
local function carried(self)
  local parts, scheme = {}, (self.headers.authorization or ""):match("^%a+ ")
  local redactor = self.exchange.connection.server.recorder.redactor
  parts[#parts + 1] = redactor:scrub(self.target):match("%?.+")
  parts[#parts + 1] = self.endpoint ~= "mcp" and self.body ~= "" and "the body " .. redactor:scrub(self.body)
    or nil
  parts[#parts + 1] = self.headers.authorization and "Authorization: " .. (scheme or "") .. "..."
  return parts[1] and values.clip(table.concat(parts, ", "), LONGEST_CARRIED)
end

---@return Evidence[]
function Visit:evidence()
  local channel = self.exchange.channel
  local text = ("-> %s %s%s"):format(
    values.clip(self.verb),
    values.clip(self.origin .. self.path),
    self.method and " " .. values.clip(self.method) or ""
  )
  local status, details = channel.server.status, carried(self)
  local raw = channel.client.head .. values.clip(self.body, 2000)
  return {
    {
      seq = self.seq,
      text = text .. (status and (" (%d)"):format(status) or ""),
      from = "client",
      raw = raw,
    },
    details and { seq = self.seq, text = "   with " .. details },
  }
end

return Visit
