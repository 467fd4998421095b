-- Surveys a server: tries each era, and notes its identity, capabilities and fixtures.
local Narrator = require("harness.runtime.narrator")
local json = require("native.json")
local locate = require("harness.runtime.locate")
local patience = require("harness.runtime.patience")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

local get = values.get

---@param t Context
---@param client Client
---@return string[] names of the fixtures that may be used
local function find_fixtures(t, client, capabilities)
  local names = json.array()
  for _, kind in ipairs({ "tools", "prompts" }) do
    for _, item in ipairs(capabilities[kind] and client:list(kind .. "/list", kind) or {}) do
      local name = get(item, "name")
      names[#names + 1] = type(name) == "string" and name:find("^test_") and name or nil
    end
  end
  return (t.job.fixtures or values.has(names, "test_simple_text")) and names or json.array()
end

---@param capabilities table
---@return string[] features the capabilities, and their members as "resources.subscribe"
local function features_of(capabilities)
  local features = json.array()
  for _, name in ipairs(values.keys(capabilities)) do
    features[#features + 1] = name
    local members = values.object(capabilities[name])
    for _, member in ipairs(values.keys(members)) do
      features[#features + 1] = members[member] and name .. "." .. member or nil
    end
  end
  return features
end

---@param t Context
---@param subject Subject
---@param client Client
---@param capabilities any
---@param identity any
local function add_revision(t, subject, client, capabilities, identity)
  local revision = client.revision
  capabilities = values.object(capabilities)
  table.insert(subject.revisions, revision)
  subject.capabilities[revision] = capabilities
  subject.features[revision] = features_of(capabilities)
  subject.fixtures[revision] = find_fixtures(t, client, capabilities)
  for _, key in ipairs({ "name", "version" }) do
    subject[key] = subject[key] or (type(get(identity, key)) == "string" and identity[key] or nil)
  end
end

---@param call Call
---@return boolean
local function is_modern_answer(call)
  local code = get(call.error, "code")
  if code == protocol.UNSUPPORTED_VERSION then
    return values.has(get(call.error, "data", "supported"), protocol.MODERN)
  end
  return protocol.is_from_modern_server(call)
end

---A modern server whose discovery is broken has to be judged for that, not taken for a legacy one.
---@param client Client
---@param discover Call
---@return boolean
local function speaks_modern(client, discover)
  if is_modern_answer(discover) then
    return true
  elseif not discover.response and not discover.status then
    return false
  end
  return is_modern_answer(client:request("tools/list"))
    or is_modern_answer(client:request("tools/list", {}, { version = "2099-01-01" }))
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
  if not patience(t.tape, is_answered, t.timeout_ms) then
    hello =
      client:send("initialize", client:initialize_params(protocol.LEGACY), { meta = false, version = false })
    if not patience(t.tape, is_answered, t.timeout_ms) then
      locate.raise({
        message = ("the server answered neither server/discover nor initialize within %g s"):format(
          t.timeout_ms / 500
        ),
      })
    end
  end
  return discover
end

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
    return ("the server %s before it answered anything"):format(Narrator.exit(link.exit))
  elseif discover:describe() == hello:describe() then
    local advice = (hello.status == 401 or hello.status == 403) and "; pass credentials with --header" or ""
    return ("the server does not speak MCP: server/discover and initialize both met with %s%s"):format(
      hello:describe(),
      advice
    )
  end
  return ("the server speaks no revision that mcpspar judges: server/discover met with %s, initialize with %s"):format(
    discover:describe(),
    hello:describe()
  )
end

---@param t Context
---@param subject Subject
---@param revision string
---@return Call hello
local function greet(t, subject, revision)
  -- A second process says the same things again.
  t.tape.output = ""
  local client = t:client({ revision = revision, handshake = false })
  local hello = client:initialize()
  if get(hello.result, "protocolVersion") == revision then
    add_revision(t, subject, client, hello.result.capabilities, hello.result.serverInfo)
  end
  client:close()
  return hello
end

---@param t Context
---@return Subject
return function(t)
  local subject = {
    revisions = json.array(),
    transports = { t.transport },
    features = {},
    capabilities = {},
    fixtures = {},
  }
  ---@cast subject Subject

  local modern = t:client()
  local discover = discover_or_give_up(t, modern)
  if speaks_modern(modern, discover) then
    local identity = get(discover.result, "_meta", protocol.META.server_info)
    add_revision(t, subject, modern, get(discover.result, "capabilities"), identity)
  end
  modern:close()

  local hello = greet(t, subject, protocol.LEGACY)
  for i = 2, #protocol.LEGACY_REVISIONS do
    local revision = protocol.LEGACY_REVISIONS[i]
    local is_wanted = not t.job.revisions or values.has(t.job.revisions, revision)
    if is_wanted and hello.response then
      greet(t, subject, revision)
    end
  end

  if not subject.revisions[1] then
    locate.raise({ message = why_unjudgeable(discover, hello) })
  elseif subject.features[protocol.MODERN] then
    table.insert(subject.features[protocol.MODERN], hello.ok and "dual-era" or "modern-only")
  end
  subject.name = subject.name or t.job.url or t.job.command[1]
  subject.version = subject.version or ""
  return subject
end
