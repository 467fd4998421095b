-- Lets a script ask for an unusual form of a request by its name.
local coroutines = require("harness.lua.core.coroutines")
local json = require("native.json")
local members = require("harness.lua.mcp.variations.members")
local traffic = require("scenarios.lib.traffic")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")
local varied = require("peers.client.varied")

local forms = {}

---@class CheckedBend: Bend
---@field varied? string the name of a legal variation
---@field in_pieces? boolean on stdio, it is written in two pieces

---@param client Client
---@param method string
---@param params? table with the envelope
---@return Variation[]
function forms.variations(client, method, params)
  return values.join(varied.of_transport(client), members.of(client.revision, method, "params", params))
end

---@param all Variation[]
---@param name string
---@return Variation[] group
function forms.named(all, name)
  local found = values.filter(all, function(variation)
    return variation.name == name
  end)[1]
  return { found or error("no variation is named " .. values.show(name), 0) }
end

---Writes in two pieces, which part inside a character if they can, with a pause so that each is read by itself.
---@param outlet { write: function } whatever else is written there meanwhile ends the pause
---@param bytes string
---@param put fun(piece: string) writes there
function forms.write_in_pieces(outlet, bytes, put)
  local length = bytes:find("[\xC2-\xF4]") or #bytes // 2
  local is_whole = false
  local function put_rest()
    if not is_whole then
      outlet.write, is_whole = nil, true
      put(bytes:sub(length + 1))
    end
  end
  put(bytes:sub(1, length))
  function outlet.write(...)
    put_rest()
    outlet.write(...)
  end
  coroutines.pause(1)
  put_rest()
end

---Has the client take the further members of a CheckedBend.
---@param client Client
function forms.extend(client)
  local link, transmit, send = client.link, client.transmit, client.link.send
  ---@cast link StdioLink
  local function send_in_pieces(_, call, outgoing)
    forms.write_in_pieces(link, outgoing.body .. "\n", function(piece)
      link:write(call, piece, outgoing.deliberate)
    end)
  end
  ---@param bend? CheckedBend
  function client.transmit(_, message, bend, earlier_round)
    link.send = bend and bend.in_pieces and link.handle and send_in_pieces or send
    if not (bend and bend.varied) then
      return transmit(client, message, bend, earlier_round)
    elseif earlier_round then
      return transmit(client, message, { deliberate = true }, earlier_round)
    end
    local group = forms.named(forms.variations(client, message.method, message.params), bend.varied)
    return varied.transmit(client, message, group)
  end
end

---It has none of the user's headers, since raw bytes are not masked as a head is.
---@param client Client
---@return string bytes
function forms.half_a_request(client)
  local message, address = traffic.simplest_message(client), assert(url.split(assert(client.url)))
  local body, fields = json.encode(message), client:usual_headers(message, {})
  local lines = { ("POST %s HTTP/1.1"):format(address.path), "Host: " .. address.origin:match("//(.*)") }
  for _, name in ipairs(values.keys(fields)) do
    lines[#lines + 1] = name .. ": " .. fields[name]
  end
  return ("%s\r\nContent-Length: %d\r\n\r\n%s"):format(
    table.concat(lines, "\r\n"),
    #body,
    body:sub(1, #body // 2)
  )
end

return forms
