-- The scripted client's methods that put a message on the wire: its envelope, its headers, and how a
-- script bends them.
local Call = require("peers.client.call")
local exclusions = require("peers.client.exclusions")
local headers = require("peers.headers")
local json = require("native.json")
local mirroring = require("harness.lua.mcp.mirroring")
local protocol = require("harness.lua.mcp.protocol")
local routing_headers = require("harness.lua.mcp.routing_headers")
local values = require("harness.lua.core.values")

local META = protocol.META
local SESSION_VERBS = { GET = true, DELETE = true }

---How one message departs from the usual. Anything but `id` and `timeout_ms` makes it deliberate.
---@class Bend
---@field code? integer of the error, if a handler gives it in place of an answer
---@field id? any
---@field timeout_ms? number
---@field version? string|false in the envelope and the header alike
---@field meta? table<string, any>|false members of _meta, where false removes one, or them all
---@field headers? Headers
---@field verb? string
---@field body? string in place of the message
---@field reverses_headers? boolean
---@field is_legal? boolean it only spells the message in another way, which evidence need not repeat
---@field completes? boolean it comes back with its state, for as long as that is all that is asked for
---@field is_held? boolean its stream stays open, so it is not to take up a kept connection
---@field deliberate? boolean

---@class Client
local Client = {}

---@param method string
---@param params table
---@param bend Bend
---@return table params with the envelope
function Client:stamp(method, params, bend)
  local is_stamped = protocol.is_modern(self.revision) and not method:find("^notifications/")
  if bend.meta == false or not (is_stamped or bend.meta) then
    return params
  end
  local meta = values.merge(is_stamped and {
    [META.protocol_version] = bend.version or self.revision,
    [META.client_info] = self.info,
    [META.client_capabilities] = self.capabilities,
  } or nil, params._meta)
  for key, member in pairs(bend.meta or {}) do
    meta[key] = member or nil
  end
  return values.merge(params, { _meta = meta })
end

---@param message table
---@param bend Bend
---@return Headers
function Client:usual_headers(message, bend)
  local is_modern = protocol.is_modern(self.revision)
  local name = is_modern and values.get(message.params, protocol.ROUTED_BY[message.method])
  local version = bend.version
  if version == nil then
    local agreed = self.agreed_version
    local is_too_old = protocol.is_known(agreed) and not protocol.revision(assert(agreed)).version_header
    version = is_modern and self.revision or not is_too_old and agreed or nil
  end
  return values.merge(
    {
      ["Content-Type"] = (next(message) or not bend.verb) and "application/json" or nil,
      Accept = bend.verb == "GET" and "text/event-stream"
        or self.prefers_streams and "text/event-stream, application/json"
        or "application/json, text/event-stream",
      ["MCP-Protocol-Version"] = version,
      ["Mcp-Method"] = is_modern and message.method or nil,
      ["Mcp-Name"] = type(name) == "string" and routing_headers.encode(name) or nil,
      ["Mcp-Session-Id"] = self.session_id,
    },
    is_modern
        and mirroring.headers(
          self.known_tools and values.merge(self.known_tools, self.tools) or self.tools,
          message
        )
      or nil
  )
end

---@param bend Bend
---@return string? words nil if nothing is bent
local function describe_bend(bend)
  local changes = values.merge(
    bend.meta or nil,
    bend.headers,
    { version = bend.version, verb = bend.verb or nil, body = bend.body }
  )
  local words = { bend.meta == false and "no _meta" or nil }
  for _, key in ipairs(values.keys(changes)) do
    words[#words + 1] = changes[key] == false and "no " .. key or key .. " " .. values.show(changes[key])
  end
  return words[1] and table.concat(words, ", ")
end

---Sends any message.
---@param message table
---@param bend? Bend
---@param call? Call the one that it is a further round of
---@return Call
function Client:transmit(message, bend, call)
  bend = bend or {}
  call = call or Call.new(self, message, bend.timeout_ms)
  local is_bare = bend.verb and not next(message)
  local is_usual_verb = is_bare and not protocol.is_modern(self.revision) and SESSION_VERBS[bend.verb]
  if not bend.is_legal then
    call.bent = describe_bend(is_usual_verb and values.merge(bend, { verb = false }) or bend)
  end
  local body = bend.body or is_bare and "" or json.encode(message)
  exclusions.enforce(self.excluded, body)
  local fields = headers.combine(self:usual_headers(message, bend), headers.parse(self.headers), bend.headers)
  for i = 1, bend.reverses_headers and #fields // 2 or 0 do
    fields[i], fields[#fields + 1 - i] = fields[#fields + 1 - i], fields[i]
  end
  self.link:send(call, {
    body = body,
    verb = bend.verb or "POST",
    headers = fields,
    is_held = bend.is_held,
    deliberate = (bend.deliberate or call.bent) and true or nil,
  })
  return call
end

return Client
