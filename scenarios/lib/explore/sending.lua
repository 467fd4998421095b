-- The steps of a generated conversation with a server that open and close clients, and send them requests.
local CheckedServer = require("scenarios.lib.checked.server")
local Conversation = require("scenarios.lib.explore.conversation")
local exclusions = require("peers.client.exclusions")
local forms = require("scenarios.lib.checked.forms")
local ids = require("scenarios.lib.ids")
local inputs = require("harness.lua.mcp.inputs")
local listings = require("harness.lua.mcp.listings")
local logs = require("harness.lua.mcp.logs")
local protocol = require("harness.lua.mcp.protocol")
local requests = require("scenarios.lib.explore.requests")
local values = require("harness.lua.core.values")

local sending = {}

local step = Conversation.step

local ABSENT = "mcpspar-absent"

---@param c ServerConversation
function sending.add_client(c)
  local capabilities = c.choices:chance(c.is_mix and 1 or 0.7) and inputs.capabilities(c.t.revision) or nil
  -- What a process has served before depends on the other scenarios that were chosen.
  local options = { capabilities = capabilities, fresh = not (c.is_mix or c.t.job.url) or nil }
  table.insert(c.clients, c:make("client", c.checked, "client", next(options) and options or nil))
end

---@param c ServerConversation
---@return Client
function sending.some_client(c)
  return assert(c.choices:pick(c.clients, 0.4))
end

---@param c ServerConversation
---@param client Client
---@return any id that is legal, and awkward
local function awkward_id(c, client)
  -- The number of the request before it, as a string.
  local id = not c.is_mix and c.choices:chance(0.15) and tostring(client.last_id)
    or c.choices:pick(ids.AWKWARD)
  ---@cast id -nil
  local is_free = not c.used_ids[id] and not CheckedServer.is_anonymous(client)
  c.used_ids[id] = true
  return is_free and id or nil
end

---@param c ServerConversation
---@param client Client
---@param method string
---@param params table
---@return string
local function variation(c, client, method, params)
  local all = values.filter(forms.variations(client, method, client:stamp(method, params, {})), function(each)
    return each.kind == "member" or each.kind == "text" or each.kind == "framing"
  end)
  return assert(c.choices:pick(all)).name
end

---Sends a request in one of its legal forms.
---@param c ServerConversation
---@param client Client
---@param how "request"|"send"
---@param method string
---@param params table
---@return Call
function sending.issue(c, client, how, method, params)
  local choices, bend, meta = c.choices, nil, {}
  table.insert(c.served, { method = method, params = params })
  -- What --call gave is written by its name, and so stays as it is.
  local is_own = params ~= c.given[params.name]
  if is_own and choices:chance(tostring(params.name):find("progress") and 0.9 or 0.1) then
    c.tokens = c.tokens + 1
    meta.progressToken = choices:chance(0.5) and "p" .. c.tokens or c.tokens
  end
  if is_own and c.is_modern and choices:chance(tostring(params.name):find("logging") and 0.6 or 0.03) then
    meta[logs.LEVEL_KEY] = choices:pick(logs.LEVELS)
  end
  params = next(meta) and values.merge(params, { _meta = meta }) or params
  local form = choices:below(4, 0.7)
  if form == 1 then
    bend = { id = awkward_id(c, client) }
  elseif form == 2 and not client.url then
    bend = { in_pieces = true }
  elseif form == 3 and how == "request" and is_own then
    bend = { varied = variation(c, client, method, params) }
  end
  local call = c:make("call", client, how, method, params, bend and next(bend) and bend or nil)
  if how == "send" then
    table.insert(c.sent, call)
  else
    c.answered = call
  end
  return call
end

---@param c ServerConversation
---@param client Client
---@return string method
---@return table params
function sending.some_request(c, client)
  c.burst = c.queued[1] and c.burst or nil
  local use = requests.use(c)
  local earlier = use.draw
    and c.choices:chance(c.burst and 0 or 0.4)
    and c.choices:pick(
      values.filter(c.served, function(request)
        return request.method == use.method
      end),
      0.3
    )
  if not earlier then
    return requests.draw(c, client, use)
  elseif earlier.method == "tools/call" then
    requests.entries(c, client, "tools/list")
  end
  return earlier.method, earlier.params
end

sending.SEND = step(1.5, nil, function(c)
  local client = sending.some_client(c)
  sending.issue(c, client, "send", sending.some_request(c, client))
end)

sending.SETTLE = step(0.5, function(c)
  return c.sent[1]
end, function(c)
  c:call(c.checked, "settle")
  c.sent = {}
end)

---The first request of each method comes again, to show what all that lies between has done.
sending.AGAIN = step(0.5, nil, function(c)
  local seen = {}
  local request = c.choices:deal(c.served, function(request)
    local is_first = not seen[request.method] or seen[request.method] == request
    seen[request.method] = seen[request.method] or request
    return is_first and 1
  end, "again")
  if request then
    if request.method == "tools/call" then
      requests.entries(c, c.clients[1], "tools/list")
    end
    c:call(c.clients[1], "request", request.method, request.params)
  end
end)

---@param c ServerConversation
function sending.repeat_request(c)
  local client = sending.some_client(c)
  local method, params = sending.some_request(c, client)
  for _ = 0, 1 + c.choices:below(c.is_mix and 4 or 20, 0.3) do
    if c.checked:review() and c:has_room() then
      c:call(client, "request", method, params)
    end
  end
end

---Requests that overlap, as a rule for one tool, prompt or template with different values.
---@param c ServerConversation
function sending.burst(c)
  -- The mix on HTTP is short, and gets more from many small bursts that each keep to one entry.
  local is_short = c.is_mix and c.t.transport == "http"
  c:queue(2 + c.choices:below(is_short and 2 or c.is_mix and 6 or 14, 0.3), sending.SEND, sending.SETTLE)
  c.burst = c.choices:chance(is_short and 1 or 0.8)
      and { keeps_entry = c.choices:chance(is_short and 1 or 0.8) }
    or nil
end

---Some servers' own races show only now and then, and a default run has to give the same verdicts each time.
---@param c ServerConversation
---@return boolean
function sending.may_race(c)
  return c.is_modern or not c.is_mix
end

---@param c ServerConversation
---@param method "cancel"|"disconnect"
function sending.give_up(c, method)
  if not c.sent[1] or c.choices:chance(0.7) then
    local client = sending.some_client(c)
    sending.issue(c, client, "send", sending.some_request(c, client))
  end
  c:call(c.checked, method, c:take(c.sent))
end

---Each gives a request that a server has to refuse or may, or nothing if it is not for this one.
---@type (fun(c: ServerConversation): string?, table?, Bend?)[]
local MISTAKES = {
  function()
    return "mcpspar/unknown", {}, { deliberate = true }
  end,
  function(c)
    return c.t:has("prompts") and "prompts/get" or nil, { name = ABSENT }
  end,
  function(c)
    return c.t:has("resources") and "resources/read" or nil, { uri = "test://" .. ABSENT }
  end,
  function(c)
    return c.t:is_fixture_server() and "tools/call" or nil, { name = ABSENT, arguments = {} }
  end,
  function(c)
    local listing = assert(c.choices:pick(listings.ALL))
    return c.t:has(listing.capability) and listing.method or nil, { cursor = ABSENT }, { deliberate = true }
  end,
  function(c)
    local params = { name = "test_structured_content", arguments = { a = "x" } }
    return c.t:has_fixture(params.name) and "tools/call" or nil, params, { deliberate = true }
  end,
  function(c)
    local params = { name = "test_unrenderable_prompt" }
    return c.t:has_fixture(params.name) and "prompts/get" or nil, params
  end,
  function(c)
    return c.is_modern and c.t.job.url and "server/discover" or nil, {}, { version = "2099-01-01" }
  end,
}

---@param c ServerConversation
function sending.mistake(c)
  local client = sending.some_client(c)
  local method, params, bend = assert(c.choices:deal(MISTAKES, function()
    return 1
  end, "mistake"))(c)
  -- With so wide an --exclude, it would end the scenario.
  local name = values.get(params, protocol.NAMED_BY[method])
  if method and not exclusions.covers(client.excluded, name) then
    c:call(client, "request", method, params, bend)
  end
end

---@param c ServerConversation
function sending.close_client(c)
  local client = table.remove(c.clients, 2 + c.choices:below(#c.clients - 1))
  for _, open in ipairs({ "sent", "listens", "subscribed", "works", "questions", "tasks" }) do
    c[open] = values.filter(c[open], function(item)
      return (item.client or item.call.client) ~= client
    end)
  end
  c.answered = nil
  c:call(c.checked, "close", client)
end

return sending
