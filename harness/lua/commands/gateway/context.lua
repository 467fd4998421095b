-- The `t` of a gateway's scenario: `t:server` is behind the gateway and `t:client` in front, and the first
-- client starts it.
local Context = require("harness.lua.scenario.context")
local Server = require("peers.server")
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local hangs = require("harness.lua.scenario.hangs")
local launch = require("harness.lua.commands.client.host.launch")
local listings = require("harness.lua.mcp.listings")
local process = require("harness.lua.commands.gateway.process")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local RELIST_MS = 100

---@class GatewayContext: Context
---@field upstream? Server
---@field upstream_transport "http"|"stdio"
---@field is_started? boolean
---@field handle? integer of the process, if it serves HTTP
---@field has_exited? boolean likewise
local GatewayContext = values.merge(Context)
GatewayContext.__index = GatewayContext

---@param job Job
---@param recorder Recorder
---@param revision string
---@return GatewayContext
function GatewayContext.new(job, recorder, revision)
  -- Its clients take the gateway for a server, whose URL and command are filled in as it starts.
  local as_server = values.merge(job, { role = "server", waits = hangs.waits(job) })
  local self = Context.new(as_server, recorder, revision, job.url and "http" or "stdio") --[[@as GatewayContext]]
  local command = job.start or table.concat(job.command, " ")
  self.upstream_transport = command:find("{upstream}", 1, true) and "http" or "stdio"
  return setmetatable(self, GatewayContext)
end

---@param recorder Recorder
---@return Recorder view which marks all that it records as `upstream`
local function upstream_view(recorder)
  local function record(_, event, bytes)
    event.upstream = true
    return recorder:record(event, bytes)
  end
  return setmetatable({ record = record }, { __index = recorder, __newindex = recorder })
end

---@param is_across? boolean
---@return "modern"|"legacy" era the run's, or the other one
function GatewayContext:upstream_era(is_across)
  return protocol.is_modern(self.revision) ~= (is_across == true) and "modern" or "legacy"
end

---The scripted server behind the gateway. It is of the run's era, unless the gateway only works across them.
---@param options? ServerOptions
---@return Server
function GatewayContext:server(options)
  if self.upstream then
    error("a gateway has one server behind it, and t:server comes before the first t:client", 0)
  end
  local usual =
    { era = self:upstream_era(not self:has("same-era")), sse = true, timeout_ms = self.timeout_ms }
  local server = Server.new(upstream_view(self.recorder), values.merge(usual, options))
  -- The gateway may speak for several clients, so its exchanges are not all one conversation.
  self.upstream, server.id = server, nil
  return self:expose(server, self.upstream_transport)
end

function GatewayContext:start_gateway()
  local job, server = self.job, self.upstream or self:server({ strict = true })
  local argv = server.argv
  local meanings = {
    upstream = server.url,
    upstream_command = argv and launch.executable(job, "upstream-" .. argv[#argv], argv),
    port = job.url and job.url:find("{port}", 1, true) and event_loop.free_port(),
  }
  local function filled_in(text)
    return (text:gsub("{([%l_]+)}", meanings))
  end
  self.is_started, job.command = true, values.merge(job.command)
  for i, word in ipairs(job.command) do
    job.command[i] = filled_in(word)
  end
  if job.url then
    job.url = filled_in(job.url)
    process.start(self, filled_in(job.start), job.url)
    self:renew_deadline()
  end
end

---On stdio each client has a gateway of its own.
---@param options? ClientOptions
---@return Client
function GatewayContext:client(options)
  if not self.is_started then
    self:start_gateway()
  end
  return Context.client(self, options)
end

---@param entries any[] of the gateway's listing
---@param own table the server's entry
---@param key string
---@return table? entry that has the same key, or else holds it in its own, or else holds the description
local function counterpart(entries, own, key)
  local function plain(text)
    return type(text) == "string" and text:lower():gsub("%W", "") or ""
  end
  local found = values.filter(entries, function(entry)
    return values.get(entry, key) == own[key]
  end)[1]
  for _, member in ipairs({ "name", "description" }) do
    local holders = values.filter(entries, function(entry)
      return own[member] and plain(values.get(entry, member)):find(plain(own[member]), 1, true)
    end)
    found = found or not holders[2] and holders[1] or nil
  end
  return found
end

---A gateway may rename what it offers, and may need a moment to learn of it.
---@param client Client
---@param method string of a listing
---@param name string the key in the server's `tools`, `prompts`, `resources` or `templates`
---@param patience_ms? number
---@return table? entry as the gateway lists it
---@return Call page the last that was asked for
function GatewayContext:find_listed(client, method, name, patience_ms)
  local listing = assert(listings.BY_METHOD[method], "that is not the method of a listing")
  local offered =
    assert(self.upstream)[listing.member == "resourceTemplates" and "templates" or listing.member]
  local own =
    values.merge({ name = name }, assert(offered[name], "the server has nothing of that name").listed)
  local deadline = event_loop.now() + (patience_ms or self.timeout_ms / 2)
  while true do
    local walk = client:walk(method, listing.member)
    local entry = counterpart(walk.entries, own, listing.key)
    if entry or not walk.last.ok or event_loop.now() > deadline then
      return type(values.get(entry, listing.key)) == "string" and entry or nil, walk.last
    end
    coroutines.pause(RELIST_MS)
  end
end

---As `find_listed`, but the scenario cannot be judged without it.
---@param client Client
---@param method string
---@param name string
---@return table entry
function GatewayContext:listed(client, method, name)
  local entry, page = self:find_listed(client, method, name)
  self:control(page)
  return entry
    or self:control({
      describe = function()
        return ("the gateway's %s lacks the upstream's %s"):format(method, name)
      end,
    })
end

---@param requirement Requirement
---@return boolean binds
---@return string? revision
function GatewayContext:is_bound_by(requirement)
  local revision, transport = self.revision, self.transport
  if values.same(requirement.roles, { "client" }) then
    local calls = self.upstream and self.upstream:received("*") or {}
    revision, transport = calls[1] and calls[#calls].message.revision, self.upstream_transport
  end
  return values.has(requirement.revisions, revision) and values.has(requirement.transports, transport),
    revision ~= self.revision and revision or nil
end

function GatewayContext:stop_gateway()
  for _, client in ipairs(self.clients) do
    local link = client.link --[[@as StdioLink]]
    if link.handle then
      process.stop(link.handle, link.exit or link.channel.client.ended)
    end
  end
  if self.handle then
    process.stop(self.handle, self.has_exited)
  end
end

return GatewayContext
