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
  return variations.join(json_text.variations(not client.url), of_http)
end

---@param message table
---@param group Variation[]
---@param timeout_ms? number
---@return table message
---@return Bend bend with which to transmit it
function varied.prepare(message, group, timeout_ms)
  local draft = variations.apply(message, group)
  local bend = { headers = draft.headers, reverses_headers = draft.reverses_headers, timeout_ms = timeout_ms }
  local style = draft.text
  draft.text, draft.headers, draft.reverses_headers = nil, nil, nil
  -- A silence is for the scenario to report, which can say what caused it.
  bend.body, bend.is_legal, bend.deliberate = json_text.encode(draft, style), true, true
  return draft, bend
end

---@param client Client
---@param message table
---@param group Variation[]
---@param timeout_ms? number
---@return Call
function varied.transmit(client, message, group, timeout_ms)
  return client:transmit(varied.prepare(message, group, timeout_ms))
end

return varied
