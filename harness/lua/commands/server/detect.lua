-- Detects what a server speaks: tries each era, and notes its identity, capabilities and fixtures.
local OfferRecord = require("harness.lua.commands.server.offer_record")
local TrafficLog = require("harness.lua.trace.traffic_log")
local await_startup = require("harness.lua.trace.startup")
local detect_protection = require("harness.lua.commands.server.protection")
local errors = require("harness.lua.core.errors")
local lacks_of = require("harness.lua.commands.server.lacks")
local offers = require("harness.lua.commands.server.offers")
local protocol = require("harness.lua.mcp.protocol")
local stand_ins = require("harness.lua.scenario.stand_ins")
local values = require("harness.lua.core.values")

local get = values.get
local HTTP_SSE = protocol.newest_with("http_sse")

-- A Streamable HTTP server may open a GET stream and say nothing on it.
local ENDPOINT_WAIT_MS = 1000

---@class Subject
---@field record? OfferRecord while it is being detected
---@field lacking? { reason: string, requirements: string[] }[]

---@param t Context
---@param subject Subject
---@param client Client
---@param greeting any the result of initialize or of server/discover
---@param identity any
local function add_revision(t, subject, client, greeting, identity)
  local revision, capabilities = client.revision, values.object(get(greeting, "capabilities"))
  subject.capabilities[revision] = capabilities
  subject.features[revision] = offers.features(capabilities)
  local listed = subject.record:add(client, greeting)
  subject.fixtures[revision] = offers.fixtures(listed, t.job.fixtures)
  if subject.stand_ins then
    subject.stand_ins[revision] = stand_ins.listed(t, client, capabilities, listed.tools)
  end
  for _, key in ipairs({ "name", "version" }) do
    subject[key] = subject[key] or (type(get(identity, key)) == "string" and identity[key] or nil)
  end
end

---@param call Call
---@return boolean
local function is_modern_answer(call)
  local code = get(call.error, "code")
  if code == protocol.UNSUPPORTED_VERSION then
    return values.has(get(call.error, "data", "supported"), call.client.revision)
  end
  return protocol.is_from_modern_server(call)
end

---@param call Call
---@return boolean whether it met with a mishap, which says nothing of what the server speaks
local function is_inconclusive(call)
  local is_lost = call.client.url ~= nil and not call.status
  return is_lost or (call.status or 0) >= 500 or get(call.error, "code") == protocol.INTERNAL_ERROR
end

---@param call Call
---@return Call
local function demand_no_redirect(call)
  if call:redirection() then
    errors.raise({
      message = ("%s met with %s: only a 307 or 308 within the origin is, so give the endpoint itself as --url"):format(
        call.sent.method,
        call:describe()
      ),
    })
  end
  return call
end

---A modern server whose discovery is broken has to be judged for that, not taken for a legacy one.
---@param client Client
---@param discover Call
---@return boolean
local function speaks_modern(client, discover)
  if is_modern_answer(discover) then
    return true
  elseif not discover.response and not client.url then
    return false
  end
  return is_modern_answer(client:request("tools/list"))
    or is_modern_answer(client:request("tools/list", {}, { version = "2099-01-01" }))
end

---Notes the probe's revision if the server speaks it, and each other modern one that its answer offers.
---@param t Context
---@param subject Subject
---@param prober Client
---@param discover Call
local function find_modern(t, subject, prober, discover)
  local offered = get(discover.result, "supportedVersions") or get(discover.error, "data", "supported")
  for _, revision in ipairs(protocol.MODERN_REVISIONS) do
    local client = revision == prober.revision and prober
      or values.has(offered, revision) and t:client({ revision = revision })
    local answer = client == prober and discover or client and client:request("server/discover")
    if client and answer and speaks_modern(client, answer) then
      local identity = get(answer.result, "_meta", protocol.META.server_info)
      add_revision(t, subject, client, answer.result, identity)
    end
    if client and client ~= prober then
      client:close()
    end
  end
end

---A legacy server may ignore discovery. The handshake then goes to the same process, so that one
---which ignores everything is known after two timeouts in all.
---@param t Context
---@param client Client
---@return Call
local function discover_or_give_up(t, client)
  local discover, hello = client:send("server/discover"), nil
  local function is_answered()
    return discover:is_over() or (hello and hello:is_over())
  end
  local function is_answered_in_time()
    return client.url and client:wait(is_answered, t.timeout_ms)
      or not client.url and await_startup(t.recorder, is_answered, t.timeout_ms)
  end
  if not is_answered_in_time() then
    hello =
      client:send("initialize", client:initialize_params(protocol.LEGACY), { meta = false, version = false })
    if not is_answered_in_time() then
      errors.raise({
        message = ("the server answered neither server/discover nor initialize within %g s%s"):format(
          t.timeout_ms / 500,
          t.transport == "stdio" and "; one that listens on a port needs --url, and a slow one --timeout"
            or ""
        ),
      })
    end
  end
  return demand_no_redirect(is_inconclusive(discover) and client:request("server/discover") or discover)
end

local ADVICE = {
  [401] = "; pass credentials with --header",
  [403] = "; pass credentials with --header",
  [404] = "; --url needs the endpoint's path too, which is often /mcp",
}

---@param discover Call
---@param hello Call
---@return string
local function why_unjudgeable(discover, hello)
  local agreed = get(hello.result, "protocolVersion")
  if type(agreed) == "string" then
    return ("the server speaks revision %s, and mcpspar judges only %s"):format(
      values.show(agreed),
      table.concat(protocol.REVISIONS, ", ")
    )
  end
  local link = hello.client.link --[[@as StdioLink]]
  if link.exit and not discover.response and not hello.response then
    return ("the server %s before it answered anything"):format(TrafficLog.exit(link.exit))
  elseif hello.client.sse then
    return "the server speaks HTTP+SSE, and initialize met with " .. hello:describe()
  elseif discover:describe() == hello:describe() then
    return ("the server does not speak MCP: server/discover and initialize both met with %s%s"):format(
      hello:describe(),
      ADVICE[hello.status] or ""
    )
  end
  return ("the server speaks no revision that mcpspar judges: server/discover met with %s, initialize with %s"):format(
    discover:describe(),
    hello:describe()
  )
end

---Asks for a revision, and notes whichever the server agrees to.
---@param t Context
---@param subject Subject
---@param client Client
---@return Call hello
local function greet(t, subject, client)
  local hello = client:initialize()
  hello = demand_no_redirect(is_inconclusive(hello) and client:initialize() or hello)
  local agreed = get(hello.result, "protocolVersion")
  if values.has(client.sse and { HTTP_SSE } or protocol.LEGACY_REVISIONS, agreed) then
    client.revision = agreed
    add_revision(t, subject, client, hello.result, hello.result.serverInfo)
    subject.features[agreed][#subject.features[agreed] + 1] = client.sse and "http-sse" or nil
  end
  client:close()
  return hello
end

---@param t Context
---@param subject Subject
---@param revision string
---@return Call hello
local function greet_afresh(t, subject, revision)
  -- A second process says the same things again.
  t.recorder.output = ""
  local known = values.filter(protocol.REVISIONS, function(spoken)
    return subject.features[spoken]
  end)[1]
  return greet(t, subject, t:client({ revision = revision, handshake = false, known_revision = known }))
end

---@param t Context
---@param subject Subject
---@param is_only_transport boolean the server has answered no POST
---@return Call? hello nil unless the URL opens a stream with an `endpoint` event
local function greet_over_sse(t, subject, is_only_transport)
  local client = t:client({ revision = HTTP_SSE, handshake = false, sse = true })
  local link = client.link --[[@as SseLink]]
  link:start(not is_only_transport and math.min(t.timeout_ms, t:scaled(ENDPOINT_WAIT_MS)) or nil)
  if client.stream.channel.is_sse then
    return greet(t, subject, client)
  end
  client:close()
end

---@param hello Call the answer to the first handshake
---@param revision string
---@return boolean
local function may_speak(hello, revision)
  if get(hello.error, "code") == protocol.UNSUPPORTED_VERSION then
    return values.has(get(hello.error, "data", "supported"), revision)
  end
  return hello.response ~= nil
end

---@param t Context
---@param subject Subject
---@param prober? Client one whose process refused the probe and lives, which saves a start
---@return Call hello the one that says most about a server that agrees to nothing
local function find_legacy(t, subject, prober)
  local wanted = values.filter(protocol.LEGACY_REVISIONS, function(revision)
    return not t.job.revisions or values.has(t.job.revisions, revision)
  end)
  local first, hello = wanted[1] or protocol.LEGACY, nil
  if prober then
    prober.revision = first
    hello = greet(t, subject, prober)
  end
  hello = hello and hello.ok and hello or greet_afresh(t, subject, first)
  local wants_sse = t.job.url and values.has(wanted, HTTP_SSE)
  local over_sse = wants_sse and greet_over_sse(t, subject, not (hello.ok or next(subject.features)))
  for i = 2, #wanted do
    if not subject.features[wanted[i]] and may_speak(hello, wanted[i]) then
      local older = greet_afresh(t, subject, wanted[i])
      if older.timed_out and hello.ok then
        local words =
          "cannot tell whether the server speaks %s, since initialize met with %s; --revision can leave it out"
        errors.raise({ message = words:format(wanted[i], older:describe()) })
      end
    end
  end
  return not hello.ok and over_sse or hello
end

---@param t Context
---@return Subject
---@return nil kept
---@return OfferRecord
return function(t)
  local subject = { transports = { t.transport }, features = {}, capabilities = {}, fixtures = {} }
  ---@cast subject Subject
  local record = OfferRecord.new(t.transport)
  subject.record, subject.stand_ins = record, t.job.own_tools and {}

  local prober = t:client()
  local discover = discover_or_give_up(t, prober)
  find_modern(t, subject, prober, discover)
  local is_modern = next(subject.features) ~= nil
  local is_reusable = not (is_modern or t.job.url or prober.link.ended) and discover.response
  if not is_reusable then
    prober:close()
  end
  local hello = find_legacy(t, subject, is_reusable and prober or nil)

  subject.revisions = values.filter(protocol.REVISIONS, function(revision)
    return subject.features[revision]
  end)
  detect_protection(t, subject, discover, hello)
  if not subject.revisions[1] then
    errors.raise({ message = why_unjudgeable(discover, hello) })
  end
  stand_ins.demand_listed(t.job, subject)
  subject.lacking = lacks_of(t.job, subject, record)
  local is_legacy = hello.ok or not protocol.is_modern(subject.revisions[#subject.revisions])
  for _, features in pairs(subject.features) do
    table.insert(features, not is_modern and "legacy-only" or is_legacy and "dual-era" or "modern-only")
    features[#features + 1] = values.get(t.job.urls, 2) and "replicas" or nil
    features[#features + 1] = t.job.urls and t.job.start and "restart" or nil
  end
  subject.name = subject.name or t.job.url or t.job.command[1]
  subject.version, subject.record = subject.version or "", nil
  return subject, nil, record
end
