local event_loop = require("native.io")
local headers = require("peers.headers")
local probes = require("scenarios.lib.probes")
local traffic = require("scenarios.lib.traffic")
local url = require("harness.lua.core.url")

local ID = "\u{1F426} split"
-- Long enough for a server to have read one piece by itself.
local PAUSE_MS = 5

---@param client Client
---@param message table
---@param length integer
---@return string head
local function head_for(client, message, length)
  local address = assert(url.split(client.url))
  local own = { Host = address.origin:match("//(.*)"), ["Content-Length"] = tostring(length) }
  local lines = { ("POST %s HTTP/1.1"):format(address.target) }
  for _, field in
    ipairs(headers.combine(own, client:usual_headers(message, {}), headers.parse(client.headers)))
  do
    lines[#lines + 1] = field.value and field.name .. ": " .. field.value or nil
  end
  return table.concat(lines, "\r\n") .. "\r\n\r\n"
end

return scenario {
  title = "A request's body comes after its head, in two writes that part inside a character",
  since = "2025-03-26",
  transport = "http",
  added = 3,
  circumstances = false,
  checks = { "http:body:reads-any-framing" },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))
    if
      not client.url:lower():find("^http:")
      or client.sse
      or client.link:address_of(client.url) ~= client.url
    then
      t:not_applicable("single writes can be chosen only on Streamable HTTP with no TLS and no redirect")
    end
    local message = values.merge(traffic.simplest_message(client), { id = ID })
    local body = json.encode(message)
    local cut = assert(body:find(ID, 1, true)) + 1

    local call = client:raw(head_for(client, message, #body))
    for _, piece in ipairs({ body:sub(1, cut), body:sub(cut + 1) }) do
      t:pause(PAUSE_MS)
      if client.link.handles[call] then
        t.recorder:bytes("raw", call.channel, "client", piece, true)
        event_loop.write(client.link.handles[call], piece)
      end
    end

    if call:wait().status == 429 or call.status == 503 or probes.is_forbidden(call) then
      t:skip("the request was turned away with " .. call:describe())
    elseif not call.response and call.channel.server.last_event_id then
      t:skip("needs the response on the request's own stream, and the server has the client poll for it")
    end
    t:check("http:body:reads-any-framing", control)
      :succeeded(call, "a request in pieces")
      :equal(values.get(call.response, "id"), ID, "its id")
  end,
}
