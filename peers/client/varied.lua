-- Has the scripted client send a message with legal variations (harness/lua/mcp/variations.lua).
local headers = require("peers.headers")
local http = require("harness.lua.mcp.variations.http")
local json_text = require("harness.lua.mcp.variations.json_text")
local values = require("harness.lua.core.values")
local variations = require("harness.lua.mcp.variations")

local varied = {}

---@param client Client
---@return Variation[] variations those of any message on its transport, but for the user's own headers
function varied.of_transport(client)
  local given = {}
  for name in pairs(headers.parse(client.headers)) do
    given[name:lower()] = true
  end
  local of_http = values.filter(client.url and http.of_request() or {}, function(variation)
    return not given[tostring(variation.path[2]):lower()]
  end)
  return values.join(json_text.variations(not client.url), of_http)
end

---Each is made from the request's usual id, since a legacy session may use none twice.
varied.IDS = variations.at("id", { "id_format" }, {
  ["an id that is a string of digits"] = "%d",
  ["an id that is a string beyond ASCII"] = "\u{E9}\u{1F426} %d",
})

---@param client Client
---@param message table
---@param group Variation[]
---@param timeout_ms? number
---@return Call
function varied.transmit(client, message, group, timeout_ms)
  local draft = variations.apply(message, group)
  local id = draft.id_format and draft.id_format:format(draft.id) or draft.id
  local sent = {
    jsonrpc = "2.0",
    id = id,
    method = draft.method,
    params = draft.params,
    result = draft.result,
    error = draft.error,
  }
  local call = client:transmit(sent, {
    body = json_text.encode(sent, draft.text),
    headers = draft.headers,
    reverses_headers = draft.reverses_headers,
    timeout_ms = timeout_ms,
    is_legal = true,
    -- A silence is for the scenario to report, which can say what caused it.
    deliberate = true,
  })
  call.has_counted_id = draft.id_format ~= nil
  return call
end

---Varies the next message of a method that the client sends.
---@param client Client
---@param group Variation[]
---@param method? string by default it is a response
---@param timeout_ms? number
---@return { call?: Call } sent has the call once it has been made
function varied.apply_to(client, group, method, timeout_ms)
  local transmit, sent = client.transmit, {}
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.transmit(_, message, bend)
    if message.method ~= method or not next(message) then
      return transmit(client, message, bend)
    end
    client.transmit = transmit
    sent.call = varied.transmit(client, message, group, timeout_ms)
    return sent.call
  end
  return sent
end

return varied
