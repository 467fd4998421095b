local fetch = require("peers.oauth.fetch")
local gateways = require("scenarios.lib.gateways")
local url = require("harness.lua.core.url")

local METADATA = "/.well-known/oauth-protected-resource"
local MADE_UP = "mcpspar-token-for-the-gateway"

---@param call ServerCall
---@param token string
---@return string? place
local function place_of(call, token)
  local places = { ["the body"] = call.message and call.message.raw }
  places["the URL"] = call.responder.channel.client.target
  for name, value in pairs(call.headers) do
    places["the header " .. values.clip(name)] = value
  end
  return values.filter(values.keys(places), function(place)
    return places[place]:find(token, 1, true)
  end)[1]
end

---@param t GatewayContext
---@param server Server
---@return boolean whether a client that signs in at the gateway gets a token for the upstream
local function is_part_of_upstream(t, server)
  local function is_for_metadata(call)
    return call.http and call.http.channel.client.target:sub(1, #METADATA) == METADATA
  end
  local document = { resource = server.url, resource_name = "mcpspar upstream" }
  server:on(
    is_for_metadata,
    http.status(200, { headers = { ["Content-Type"] = "application/json" }, body = json.encode(document) })
  )
  local front = assert(url.split(t.job.url))
  local answer = fetch(t.recorder, front.origin .. METADATA .. front.path, { timeout_ms = t.timeout_ms })
  return values.get(answer.value, "resource_name") == document.resource_name
end

return scenario {
  title = "The client has an access token",
  since = "2025-06-18",
  transport = "http",
  added = 3,
  checks = { "gateway:token:not-forwarded" },
  ---@param t GatewayContext
  run = function(t, case)
    local server, headers, given = gateways.server(t, case), values.merge(t.job.headers), nil
    for _, header in ipairs(headers) do
      given = header:lower():find("^authorization:") and header:match("(%S+)%s*$") or given
    end
    headers[#headers + 1] = not given and "Authorization: Bearer " .. MADE_UP or nil
    local trial = t:client({ headers = headers, handshake = false })
    local hello = protocol.is_modern(t.revision) and trial:request("server/discover") or trial:initialize()
    if not given and (hello.status == 401 or hello.status == 403) then
      t:skip("needs --header with a token that the gateway takes")
    end
    local user = gateways.user(t, { headers = headers })
    local call, arrived = user:call()
    t:control(call)
    user:open_stream()

    -- A short token could be any word of the traffic.
    local token = given and #given < 8 and "Bearer " .. given or given or MADE_UP
    local leak = values.filter({ t:arrived(arrived), table.unpack(server.calls) }, function(upstream)
      return place_of(upstream, token)
    end)[1]
    if leak and not given and server.url and is_part_of_upstream(t, server) then
      t:not_applicable(
        "the gateway serves the upstream's resource metadata, so a token is the upstream's own"
      )
    end
    t:check("gateway:token:not-forwarded", call, leak or arrived)
      :that(
        not leak,
        "no trace of the client's token upstream",
        leak and "it is in " .. place_of(leak, token)
      )
  end,
}
