-- One play of a scenario that judges a server: it hands out the scripted clients, and puts them in their
-- circumstances.
local ServerBackground = require("harness.lua.scenario.circumstances.server_background")
local KeptConnection = require("peers.client.kept_connection")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local CARRIES_OVER = "lifecycle:stateless:no-carry-over"

-- A server that sheds load has a code of its own for that.
local REFUSALS = {
  protocol.PARSE_ERROR,
  protocol.INVALID_REQUEST,
  protocol.METHOD_NOT_FOUND,
  protocol.INVALID_PARAMS,
  protocol.INTERNAL_ERROR,
  protocol.HEADER_MISMATCH,
  protocol.MISSING_CAPABILITY,
  protocol.UNSUPPORTED_VERSION,
}

---@param t Context
---@return boolean
local function is_streamable_http(t)
  return t.transport == "http" and not t:has("http-sse")
end

---@class ServerPlay: Play
---@field t Context
---@field has table<string, true>
---@field previous? ServerPlay
---@field clients Client[]
---@field options table<Client, ClientOptions>
---@field backgrounds ServerBackground[]
---@field connection? KeptConnection
---@field sent { key?: string, call: Call }[] the scenario's requests
---@field has_own_ids? boolean
local ServerPlay = {}
ServerPlay.__index = ServerPlay

---In the order in which they are tried alone, so that what is used has seen only a plain replay.
ServerPlay.CIRCUMSTANCES = {
  {
    name = "used",
    words = "in a session or process that has been used",
    applies = function(t)
      return t.transport == "stdio" or not protocol.is_modern(t.revision)
    end,
  },
  { name = "kept-alive", words = "on a kept-alive connection", applies = is_streamable_http },
  { name = "streamed", words = "with progress and an event stream asked for" },
  { name = "far-end", words = "on later pages, last entries and further kinds of request" },
  {
    name = "as-task",
    words = "when a tool may answer with a task",
    applies = function(t)
      return protocol.is_modern(t.revision) and tasks.has_extension(t.capabilities)
    end,
  },
  { name = "subscribed", words = "beside an open subscription" },
  { name = "overlapping", words = "while other requests are under way" },
  { name = "second-client", words = "beside a second client" },
  { name = "after-error", words = "after an error" },
  { name = "after-cancellation", words = "after a cancellation" },
}

---@param t Context
---@param has table<string, true>
---@param previous? ServerPlay
---@return ServerPlay
function ServerPlay.new(t, has, previous)
  local fields =
    { t = t, has = has, previous = previous, clients = {}, options = {}, backgrounds = {}, sent = {} }
  local self = setmetatable(fields, ServerPlay)
  self.connection = has["kept-alive"] and KeptConnection.new()
  ---@diagnostic disable-next-line: duplicate-set-field
  function t.client(_, options)
    return self:client(options or {})
  end
  return self
end

---@param client Client
---@return boolean
local function is_open(client)
  local link = client.link
  return not (link.is_closed or link.ended or values.get(link.channel, "client", "ended"))
end

---@param client Client
---@return boolean whether the scenario could begin again with it
function ServerPlay:is_reusable(client)
  local is_modern = protocol.is_modern(client.revision)
  local has_session = client.is_greeted and not (client.url and not client.session_id and client.had_session)
  return is_open(client) and not client.fresh and (is_modern or has_session and not self.has_own_ids) or false
end

---@param t Context
---@param call Call
---@return boolean whether it ran a tool that --call names, and that does not say that it only reads
local function may_have_effects(t, call)
  local name = call.sent.method == "tools/call" and values.get(call.sent.params, "name")
  local is_named = name
    and not call.stand_in
    and values.filter(t.job.calls, function(option)
      return option:match("^[^=]*") == name
    end)[1]
  return is_named and values.get(call.client.tools, name, "annotations", "readOnlyHint") ~= true or false
end

---How a process starts or ends has no circumstances.
---@return boolean
function ServerPlay:can_be_repeated()
  for _, sent in ipairs(self.sent) do
    if may_have_effects(self.t, sent.call) then
      return false
    end
  end
  return self.t.transport == "http"
    or not values.filter(self.clients, function(client)
      return client.fresh or client.handshake == false or not is_open(client)
    end)[1]
end

---@param options ClientOptions
---@return Client? client the one that the previous play had in this place
function ServerPlay:used_client(options)
  local previous = self.has.used and self.previous
  local client = previous and previous.clients[#self.clients + 1]
  if
    previous
    and client
    and previous:is_reusable(client)
    and values.same(previous.options[client], options)
  then
    client.notifications, client.handlers, client.capabilities = {}, {}, options.capabilities or {}
    client.connection, client.holding = self.connection, options.holding
    return client
  end
end

---@param options ClientOptions
---@return Client
function ServerPlay:client(options)
  local t = self.t
  local client = self:used_client(options)
    or getmetatable(t).client(t, values.merge(options, { connection = self.connection }))
  client.had_session, client.is_reversed = client.session_id ~= nil, self.has["far-end"]
  client.prefers_streams, client.takes_tasks = self.has.streamed, self.has["as-task"]
  table.insert(self.clients, client)
  self.options[client] = options

  local background
  if
    self.previous
    and options.handshake ~= false
    and not (options.fresh or options.headers or options.revision)
  then
    background = ServerBackground.begin(t, client, self.has, self.backgrounds[1])
    table.insert(self.backgrounds, background)
  end
  self:intercept(client, background)
  return client
end

---@param params table
---@return boolean whether it names something that an earlier answer gave out
local function is_follow_on(params)
  return (params.cursor or params.requestState or params.taskId) ~= nil
end

---@param client Client
---@param background? ServerBackground
function ServerPlay:intercept(client, background)
  local usual, position = getmetatable(client), #self.clients
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.send(_, method, params, bend)
    params = params or {}
    local is_plain = #values.keys(values.merge(bend, { completes = true })) == 1 and values.is_object(params)
    local key = is_plain
      and not is_follow_on(params)
      and ("%d %s %s"):format(position, method, json.encode(params))
    self.has_own_ids = self.has_own_ids or values.get(bend, "id") ~= nil
    if background then
      background:precede(is_plain)
    end
    if self.connection and coroutine.isyieldable() then
      self.connection:await_idle()
    end
    if
      self.has.streamed
      and values.is_object(params)
      and values.is_object(params._meta or {})
      and values.get(bend, "meta") ~= false
    then
      local token = { progressToken = "streamed-" .. self.t.recorder:new_id() }
      params = values.merge(params, { _meta = values.merge(token, params._meta) })
    end
    local call = usual.send(client, method, params, bend)
    table.insert(self.sent, { key = key or nil, call = call })
    if background then
      background:accompany(call, is_plain)
    end
    return call
  end
end

---A server may refuse a second subscription to a resource.
function ServerPlay:unsubscribe()
  local standing = {}
  for _, sent in ipairs(self.sent) do
    local call = sent.call
    if call.ok and call.sent.method:find("^resources/u?n?subscribe$") then
      standing[tostring(call.sent.params.uri)] = call.sent.method == "resources/subscribe" and call or nil
    end
  end
  for _, uri in ipairs(values.keys(standing)) do
    local client = standing[uri].client
    if self:is_reusable(client) then
      client:request("resources/unsubscribe", { uri = uri }, { deliberate = true })
    end
  end
end

function ServerPlay:finish()
  for _, sent in ipairs(self.sent) do
    if sent.call.sent.method ~= "initialize" then
      sent.call:abort()
    end
  end
  for _, background in ipairs(self.backgrounds) do
    background:finish()
  end
  for _, client in ipairs(self.clients) do
    client.send, client.request, client.connection = nil, nil, nil
  end
  self:unsubscribe()
  if self.connection then
    self.connection:close()
  end
end

function ServerPlay:close()
  for _, client in ipairs(self.clients) do
    client:close()
  end
end

---@param first ServerPlay
---@return Setback?
function ServerPlay:setback(first)
  local worked = {}
  for _, sent in ipairs(first.sent) do
    worked[sent.key or false] = sent.key and sent.call.ok and worked[sent.key] ~= false or false
  end
  for _, sent in ipairs(self.sent) do
    local call = sent.call
    if worked[sent.key] and values.has(REFUSALS, values.get(call.error, "code")) then
      -- An ordinary server may fail, or fail from now on, for reasons of its own.
      local is_certain = protocol.is_modern(self.t.revision)
        and (self.t:is_fixture_server() or next(self.has) and call.error.code ~= protocol.INTERNAL_ERROR)
      return { outcome = call, what = call.sent.method, id = is_certain and CARRIES_OVER or nil }
    end
  end
end

return ServerPlay
