-- The reference gateway: the scripted server in front, and scripted clients behind. It has ids and progress
-- tokens of its own, gives each legacy session a connection upstream, and joins the eras in both directions.
-- Faults and variants wrap the functions of this module.
local Client = require("peers.client")
local Recorder = require("harness.lua.trace.recorder")
local Server = require("peers.server")
local admission = require("peers.server.admission")
local coroutines = require("harness.lua.core.coroutines")
local features = require("peers.server.features")
local listings = require("harness.lua.mcp.listings")
local logs = require("harness.lua.mcp.logs")
local mirrored = require("peers.server.features.mirrored")
local protocol = require("harness.lua.mcp.protocol")
local stdio = require("peers.server.stdio")
local validation = require("peers.server.features.validation")
local validity = require("harness.lua.mcp.validity")
local values = require("harness.lua.core.values")

local META, get = protocol.META, values.get
local TIMEOUT_MS, STARTUP_MS = 3000, 30000
local OF_ONE_HOP = {
  META.protocol_version,
  META.client_info,
  META.client_capabilities,
  META.server_info,
  META.subscription_id,
}

---A connection upstream.
---@class GatewayLink
---@field client Client
---@field is_modern boolean
---@field offered table the upstream's capabilities
---@field sessions Session[] the legacy ones that use it
---@field pending table<Call, ServerCall>

---@class ReferenceGateway
---@field address string a URL, or an executable
---@field server Server
---@field links table<any, GatewayLink|false> false while it is being opened
local gateway = { ERA = "dual", links = {}, tokens = 0, busy = 0 }

---@return Recorder
local function new_recorder()
  local recorder = Recorder.new({ revision = protocol.MODERN, endless = true })
  recorder.decoder.on_unreadable = function() end
  return recorder
end

---@param object table params or a result
---@return table copy without what belongs to one hop
local function end_to_end(object)
  local meta = values.merge(values.object(object._meta))
  for _, key in ipairs(OF_ONE_HOP) do
    meta[key] = nil
  end
  local copy = values.merge(object)
  copy._meta = next(meta) and meta or nil
  return copy
end

---@param call ServerCall
---@return any key of its connection upstream
function gateway.key_of(call)
  return call.modern and "modern" or call:session()
end

---@param call ServerCall
---@return table capabilities to declare upstream
function gateway.capabilities_for(call)
  return values.object(call.modern and call.meta[META.client_capabilities] or call:session().capabilities)
end

---@param revision string
---@param capabilities table
---@return GatewayLink? link nil unless the upstream speaks that era
local function connect(revision, capabilities)
  local is_url, is_modern = gateway.address:find("^http://"), protocol.is_modern(revision)
  local client = Client.new(new_recorder(), {
    revision = revision,
    url = is_url and gateway.address or nil,
    command = { gateway.address },
    capabilities = capabilities,
    timeout_ms = STARTUP_MS,
    holding = true,
  })
  local hello = is_modern and client:request("server/discover") or client:initialize()
  if not hello.ok then
    return client:close()
  end
  local link = { client = client, is_modern = is_modern, offered = hello.result.capabilities }
  link.sessions, link.pending = {}, {}
  function client.receive(_, message)
    Client.receive(client, message)
    if message.method then
      gateway.relay(link, message)
    end
  end
  return (is_modern or client:open_stream() or true) and link or nil
end

---@param call ServerCall
---@return GatewayLink?
function gateway.link_for(call)
  local key, session = gateway.key_of(call), not call.modern and call:session()
  coroutines.wait(function()
    return gateway.links[key] ~= false
  end)
  if not gateway.links[key] then
    gateway.links[key] = false
    local capabilities = call.modern and {} or gateway.capabilities_for(call)
    gateway.links[key] = connect(session and session.revision or protocol.MODERN, capabilities)
      or connect(session and protocol.MODERN or protocol.LEGACY, capabilities)
  end
  local link = gateway.links[key] or nil
  if link and session and not values.has(link.sessions, session) then
    table.insert(link.sessions, session)
  end
  return link
end

---Across the eras it carries no subscriptions, logs or tasks.
---@param link GatewayLink
---@param call ServerCall
---@return table capabilities to declare to the client
function gateway.offers(link, call)
  local offered = link.offered
  if link.is_modern == call.modern then
    return offered
  end
  return {
    tools = offered.tools and {},
    prompts = offered.prompts and {},
    resources = offered.resources and {},
  }
end

---@param link GatewayLink
---@param call ServerCall
---@return table params for the upstream
function gateway.outgoing(link, call)
  local params = end_to_end(call.params)
  local meta = values.merge(params._meta)
  gateway.tokens = gateway.tokens + 1
  meta.progressToken = meta.progressToken ~= nil and "gateway-" .. gateway.tokens or nil
  meta[META.client_capabilities] = link.is_modern and gateway.capabilities_for(call) or nil
  meta[logs.LEVEL_KEY] = link.is_modern and meta[logs.LEVEL_KEY] or nil
  params._meta = next(meta) and meta or nil
  return params
end

---@param link GatewayLink
---@param call ServerCall
---@param params table
---@param bend? Bend
---@return Call
function gateway.send(link, call, params, bend)
  return link.client:send(assert(call.method), params, bend)
end

---@param link GatewayLink
---@param message Message a notification or a request of the upstream's
---@return ServerCall? call that it belongs to
function gateway.owner_of(link, message)
  local owner = link.pending[link.client.calls[message.subscription or message.cause]]
  local first = next(link.pending)
  local is_alone = message.kind == "request" and first and not next(link.pending, first)
  return owner or is_alone and link.pending[first] or nil
end

---@param call ServerCall
---@param method string
---@param params table
function gateway.notify(call, method, params)
  if method == "notifications/progress" then
    params.progressToken = call.meta.progressToken
  end
  call:notify(method, params)
end

---@param session Session
---@param method string
---@param params table
---@return boolean
function gateway.wants(session, method, params)
  return method ~= "notifications/resources/updated" or session.subscribed[params.uri] == true
end

---@param call? ServerCall
---@param method string
---@param params table
---@return Message? response of the client
function gateway.ask(call, method, params)
  local capability = protocol.INPUT_CAPABILITY[method]
  local can = call and not call.modern and get(call:session().capabilities, capability)
  return can and assert(call):ask(method, params) or nil
end

---@param link GatewayLink
---@param message Message a notification or a request of the upstream's
function gateway.relay(link, message)
  local call, method, params =
    gateway.owner_of(link, message), assert(message.method), end_to_end(message.params)
  local only = not link.sessions[2] and link.sessions[1]
  if message.kind == "request" then
    return coroutines.spawn(function()
      local response = method == "ping" and { result = {} }
        or gateway.ask(call or only and only:outlet() or nil, method, params)
        or { error = { code = protocol.METHOD_NOT_FOUND, message = "No client can be asked" } }
      link.client:transmit({
        jsonrpc = "2.0",
        id = message.id,
        result = response.result,
        error = response.error,
      })
    end)
  elseif call then
    local is_carried = method ~= logs.METHOD or link.is_modern == call.modern
    return is_carried and call:is_open() and gateway.notify(call, method, params)
  end
  for _, session in ipairs(protocol.FILTER_MEMBER[method] and link.sessions or { only or nil }) do
    local outlet = method ~= "notifications/progress"
      and gateway.wants(session, method, params)
      and session:outlet()
    if outlet then
      gateway.notify(outlet, method, params)
    end
  end
end

---@param _link GatewayLink
---@param sent Call
function gateway.cancel(_link, sent)
  sent:abort()
end

---@param call ServerCall
---@param sent Call
---@return boolean
function gateway.await(call, sent)
  local is_endless = call.method == "subscriptions/listen"
  return coroutines.wait(function()
    return sent:is_over() or call.message.cancelled
  end, not is_endless and TIMEOUT_MS or nil) and sent:is_over() or false
end

---@param link GatewayLink
---@param call ServerCall
---@return Call? sent nil if it was cancelled or timed out
function gateway.exchange(link, call)
  local params = gateway.outgoing(link, call)
  while true do
    local sent = gateway.send(link, call, params)
    link.pending[sent] = call
    local is_over = gateway.await(call, sent)
    link.pending[sent] = nil
    if not is_over then
      return gateway.cancel(link, sent)
    elseif call.modern or get(sent.result, "resultType") ~= "input_required" then
      return sent
    end
    local responses
    for key, request in pairs(values.object(sent.result.inputRequests)) do
      responses =
        values.merge(responses, { [key] = get(gateway.ask(call, request.method, request.params), "result") })
    end
    params = values.merge(params, { inputResponses = responses, requestState = sent.result.requestState })
  end
end

---@param call ServerCall
---@param result table the upstream's
---@return table result for the client
function gateway.incoming(call, result)
  result = end_to_end(result)
  if not call.modern then
    result.resultType, result.ttlMs, result.cacheScope = nil, nil, nil
  end
  return result
end

---@param call ServerCall
---@param sent? Call
function gateway.answer(call, sent)
  if call.message.cancelled then
    return call.http and call.http:finish()
  elseif sent and sent.ok then
    call:result(gateway.incoming(call, sent.result))
  elseif sent and sent.error then
    local missing = call.modern and protocol.INVALID_PARAMS or protocol.RESOURCE_NOT_FOUND
    call:error(get(sent.error, "data", "uri") and missing or sent.error.code, sent.error)
  else
    call:error(protocol.INTERNAL_ERROR, { message = "The upstream did not answer" })
  end
end

---@param call ServerCall
local function greet(call)
  local respond = call.result
  function call.result(_, result)
    -- The session has begun, but its id has not been sent.
    call.headers["mcp-session-id"] = get(call.http, "headers", "Mcp-Session-Id")
    local link = gateway.link_for(call)
    call.headers["mcp-session-id"] = nil
    if link then
      return respond(call, values.merge(result, { capabilities = gateway.offers(link, call) }))
    end
    gateway.answer(call)
  end
  features[call.modern and "modern" or "legacy"][call.method](call)
end

---@param link GatewayLink
---@param name string
---@return table? definition of a tool
function gateway.definition_of(link, name)
  return link.client.tools[name]
end

---@param link GatewayLink
---@param call ServerCall
---@return string? header one that disagrees with the arguments
function gateway.wrong_header(link, call)
  local name = call.params.name
  call.server.tools = type(name) == "string" and { [name] = { listed = gateway.definition_of(link, name) } }
    or {}
  return call.modern and call.http and mirrored.wrong_header(call) or nil
end

---@param call ServerCall
function gateway.serve(call)
  local method = call.method
  if features.offer("screen", call) or not admission.admit(call) then
    return
  elseif validity.is_malformed(call.message) then
    return validation.intercept(call)
  elseif method == (call.modern and "server/discover" or "initialize") then
    return greet(call)
  elseif method == "ping" and not call.modern then
    return call:result()
  end
  local link = gateway.link_for(call)
  if not link then
    return gateway.answer(call)
  elseif gateway.wrong_header(link, call) then
    return call:error(protocol.HEADER_MISMATCH)
  elseif link.is_modern ~= call.modern and not (protocol.NAMED_BY[method] or listings.BY_METHOD[method]) then
    return call:error(protocol.METHOD_NOT_FOUND)
  elseif not call.modern and method == "resources/subscribe" and call.params.uri then
    call:session().subscribed[call.params.uri] = true
  end
  gateway.answer(call, gateway.exchange(link, call))
end

---@param address string
---@param port? string
function gateway.run(address, port)
  local server = Server.new(new_recorder(), {
    era = gateway.ERA,
    strict = true,
    sse = false,
    timeout_ms = TIMEOUT_MS,
    info = { name = "mcpspar-gateway", version = require("native.host").version },
  })
  gateway.address, server.is_forgetful = address, true
  server:on("*", function(call)
    gateway.busy = gateway.busy + 1
    gateway.serve(call)
    gateway.busy = gateway.busy - 1
  end)
  local pipe = not port and stdio.serve_own_streams(server)
  if pipe then
    pipe.lingers = true
  else
    server:listen(assert(math.tointeger(port)))
  end
  coroutines.wait(function()
    return pipe and pipe.input_ended_at
  end)
  coroutines.wait(function()
    return gateway.busy == 0
  end, 200)
end

return gateway
