-- The steps of a generated conversation with a server.
local CheckedServer = require("scenarios.lib.checked.server")
local Conversation = require("scenarios.lib.explore.conversation")
local StandInBudget = require("scenarios.lib.explore.stand_in_budget")
local calls = require("scenarios.lib.calls")
local edge_values = require("scenarios.lib.explore.edge_values")
local exclusions = require("peers.client.exclusions")
local forms = require("scenarios.lib.checked.forms")
local ids = require("scenarios.lib.ids")
local inputs = require("harness.lua.mcp.inputs")
local listening = require("scenarios.lib.listening")
local listings = require("harness.lua.mcp.listings")
local logs = require("harness.lua.mcp.logs")
local polls = require("scenarios.lib.tasks.polls")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local requests = require("scenarios.lib.explore.requests")
local stand_ins = require("harness.lua.scenario.stand_ins")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local step, disturbance = Conversation.step, Conversation.disturbance

local MOST_CLIENTS, MOST_SUBSCRIPTIONS, MOST_FLOWS = 3, 4, 3
local LISTS = { "tools", "prompts", "resources" }
local ABSENT = "mcpspar-absent"
local ASKING = {
  modern = { "elicitation", "sampling", "request_state", "multi_round", "multiple_inputs", "list_roots" },
  legacy = { elicitation = "test_elicitation", sampling = "test_sampling" },
}

---What the steps so far have left open. None of it depends on how fast the server is.
---@class ServerConversation: GeneratedConversation
---@field checked CheckedServer
---@field clients Client[]
---@field listed table<string|Client, any[]>
---@field given table<string, table> the params that --call gave, by tool
---@field burst? { keeps_entry: boolean, [string]: any } what the requests of a burst keep to
---@field served { method: string, params: table }[] the requests so far
---@field sent Call[] those that have not been waited for
---@field answered? Call the latest that has been
---@field listens Call[]
---@field subscribed { client: Client, uri: string }[]
---@field works SlowWork[]
---@field questions OpenQuestion[]
---@field tasks OpenTask[]
---@field used_ids table<any, true>
---@field tokens integer
---@field budget StandInBudget

---@param c ServerConversation
---@return boolean
local function has_tools_to_act(c)
  return c.t:is_fixture_server()
    or next(values.object(values.get(c.t.job.subject, "stand_ins", c.t.revision))) ~= nil
end

---@param c ServerConversation
local function add_client(c)
  local capabilities = c.choices:chance(c.is_mix and 1 or 0.7) and inputs.capabilities(c.t.revision) or nil
  -- What a process has served before depends on the other scenarios that were chosen.
  local options = { capabilities = capabilities, fresh = not (c.is_mix or c.t.job.url) or nil }
  table.insert(c.clients, c:make("client", c.checked, "client", next(options) and options or nil))
end

---@param c ServerConversation
---@return Client
local function some_client(c)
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
local function issue(c, client, how, method, params)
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
local function some_request(c, client)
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

local SEND = step(1.5, nil, function(c)
  local client = some_client(c)
  issue(c, client, "send", some_request(c, client))
end)

local SETTLE = step(0.5, function(c)
  return c.sent[1]
end, function(c)
  c:call(c.checked, "settle")
  c.sent = {}
end)

---The first request of each method comes again, to show what all that lies between has done.
local AGAIN = step(0.5, nil, function(c)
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
local function repeat_request(c)
  local client = some_client(c)
  local method, params = some_request(c, client)
  for _ = 0, 1 + c.choices:below(c.is_mix and 4 or 20, 0.3) do
    if c.checked:review() and c:has_room() then
      c:call(client, "request", method, params)
    end
  end
end

---Requests that overlap, as a rule for one tool, prompt or template with different values.
---@param c ServerConversation
local function burst(c)
  -- The mix on HTTP is short, and gets more from many small bursts that each keep to one entry.
  local is_short = c.is_mix and c.t.transport == "http"
  c:queue(2 + c.choices:below(is_short and 2 or c.is_mix and 6 or 14, 0.3), SEND, SETTLE)
  c.burst = c.choices:chance(is_short and 1 or 0.8)
      and { keeps_entry = c.choices:chance(is_short and 1 or 0.8) }
    or nil
end

---Some servers' own races show only now and then, and a default run has to give the same verdicts each time.
---@param c ServerConversation
---@return boolean
local function may_race(c)
  return c.is_modern or not c.is_mix
end

---@param c ServerConversation
---@param method "cancel"|"disconnect"
local function give_up(c, method)
  if not c.sent[1] or c.choices:chance(0.7) then
    local client = some_client(c)
    issue(c, client, "send", some_request(c, client))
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
local function mistake(c)
  local client = some_client(c)
  local method, params, bend = assert(c.choices:deal(MISTAKES, function()
    return 1
  end, "mistake"))(c)
  -- With so wide an --exclude, it would end the scenario.
  local name = values.get(params, protocol.NAMED_BY[method])
  if method and not exclusions.covers(client.excluded, name) then
    c:call(client, "request", method, params, bend)
  end
end

---Runs share a server on HTTP, so each has resources of its own.
---@param c ServerConversation
---@return string? uri
local function watched_uri(c)
  local word = ("%s-%d"):format(c.t.job.run.case:gsub("/", "-"), c.choices:below(2))
  local uri = c.t:has_fixture("test_trigger_resource_update") and listening.resource(c.t, word)
  return uri and not exclusions.covers(c.t.job.excluded, uri) and uri or nil
end

---@param c ServerConversation
---@return string[]
local function changing_lists(c)
  return values.filter(LISTS, function(list)
    return c.t:has(list .. ".listChanged")
  end)
end

---@param c ServerConversation
local function listen(c)
  local client, filter = some_client(c), {}
  for i, list in ipairs(changing_lists(c)) do
    filter[list .. "ListChanged"] = c.choices:chance(i == 1 and 0.3 or 0.5) ~= (i == 1) or nil
  end
  local uri = c.t:has("resources.subscribe") and c.choices:chance(0.6) and watched_uri(c)
  filter.resourceSubscriptions = uri and { uri } or nil
  if next(filter) then
    table.insert(c.listens, c:make("listen", client, "listen", filter))
  end
end

---@param c ServerConversation
local function subscribe(c)
  local client = some_client(c)
  local uri = watched_uri(c)
  if not uri and probes.has_own_state(c.t, client) then
    uri = values.get(requests.entries(c, client, "resources/list"), 1, "uri")
  end
  if type(uri) == "string" then
    c:call(client, "request", "resources/subscribe", { uri = uri })
    table.insert(c.subscribed, { client = client, uri = uri })
  end
end

---@param c ServerConversation
local function change(c)
  local lists = values.filter(changing_lists(c), function(list)
    return c.budget:allows(listening.fixture_for(list))
  end)
  local watched = c.subscribed[1] and c.choices:chance(0.6) and c.choices:pick(c.subscribed)
  local what = watched and watched.uri
    or c.choices:chance(0.4) and watched_uri(c)
    or c.choices:pick(lists, 0.3)
  local fixture = what and listening.fixture_for(what)
  if fixture and c.budget:allows(fixture) then
    c.budget:spend(fixture)
    c:call(c.checked, "change", watched and watched.client or some_client(c), what)
  end
end

---@param c ServerConversation
---@param client Client
---@return string[]
local function asking_fixtures(c, client)
  local names = {}
  for _, suffix in ipairs(c.is_modern and ASKING.modern or values.keys(ASKING.legacy)) do
    local name = c.is_modern and "test_input_required_result_" .. suffix or ASKING.legacy[suffix]
    names[#names + 1] = client.capabilities[c.is_modern and "elicitation" or suffix]
        and c.budget:allows(name)
        and name
      or nil
  end
  return names
end

---@param c ServerConversation
local function ask(c)
  local client = some_client(c)
  local fixture = c.choices:pick(asking_fixtures(c, client), 0.4)
  -- Two at once show whether the server keeps their answers apart.
  for _ = fixture and 0 or 2, c.choices:below(2) do
    c.budget:spend(assert(fixture))
    local text = tostring(edge_values.marker(c.choices))
    table.insert(c.questions, c:make("question", c.checked, "ask", client, fixture, text))
  end
end

---@param c ServerConversation
---@return boolean?
local function has_tasks(c)
  local is_declared = c.is_modern and tasks.has_extension(c.t.capabilities)
    or protocol.revision(c.t.revision).core_tasks and tasks.takes(c.t.capabilities, "tools/call")
  return is_declared and c.budget:allows("slow_compute")
end

---@param c ServerConversation
local function start_task(c)
  local client = some_client(c)
  local name = values.get(c.t:stand_in("slow_compute"), "calls", 1, "tool") or "slow_compute"
  local tool = not c.is_modern and calls.find(requests.entries(c, client, "tools/list"), name)
  c.budget:spend("slow_compute")
  -- A server that makes no task of a long call may keep it waiting.
  local is_long = values.get(c.checked.tasks, 1, "id") and c.choices:chance(0.6)
  local arguments = {
    seconds = (is_long and polls.LONG or polls.SHORT).seconds,
    label = tostring(edge_values.marker(c.choices)),
  }
  if c.is_modern or tasks.support_of(tool) ~= "forbidden" then
    table.insert(c.tasks, c:make("task", c.checked, "start_task", client, arguments))
  end
end

---Leaves one or two calls under way, for later steps to cancel, cut off or wait for.
---@param c ServerConversation
local function use_stand_in(c)
  local fixture = assert(c.choices:pick(c.budget:callable()))
  local role = stand_ins.ROLE_OF[fixture]
  c.budget:spend(fixture)
  for _ = 0, role == "slow" and 0 or c.choices:below(2) do
    table.insert(c.sent, c:make("call", c.checked, "use_stand_in", some_client(c), role))
  end
end

---@param c ServerConversation
local function close_client(c)
  local client = table.remove(c.clients, 2 + c.choices:below(#c.clients - 1))
  for _, open in ipairs({ "sent", "listens", "subscribed", "works", "questions", "tasks" }) do
    c[open] = values.filter(c[open], function(item)
      return (item.client or item.call.client) ~= client
    end)
  end
  c.answered = nil
  c:call(c.checked, "close", client)
end

---@param name string of a list of what is open
---@return fun(c: ServerConversation): any
local function has(name)
  return function(c)
    return c[name][1]
  end
end

---@type StepKind[]
local KINDS = {
  {
    weight = 9,
    is_plain = true,
    play = function(c)
      local client = some_client(c)
      issue(c, client, "request", some_request(c, client))
    end,
  },
  SEND,
  SETTLE,
  AGAIN,
  step(1, nil, repeat_request),
  step(3.5, nil, burst),
  disturbance(3, nil, mistake),
  step(0.7, nil, function(c)
    local listing = assert(c.choices:pick(listings.ALL))
    if c.t:has(listing.capability) then
      c:call(some_client(c), "list", listing.method, listing.member)
    end
  end),
  disturbance(0.7, function(c)
    return not c.is_modern
  end, function(c)
    c:call(some_client(c), "notify", "notifications/com.example/notice", nil, { deliberate = true })
  end),
  disturbance(1.5, may_race, function(c)
    give_up(c, "cancel")
  end),
  disturbance(1, function(c)
    return c.answered
      and not (c.is_modern and c.t.job.url)
      and not CheckedServer.is_anonymous(c.answered.client)
  end, function(c)
    c:call(c.checked, "cancel_late", c.answered)
  end),
  disturbance(1, function(c)
    return c.t.job.url and not c.is_modern and may_race(c)
  end, function(c)
    give_up(c, "disconnect")
  end),
  disturbance(0.4, function(c)
    local address = c.t.job.url
    return address
      and address:find("^http:")
      and not address:find("?", 1, true)
      and not c.t.job.headers[1]
      and not c.clients[1].sse
  end, function(c)
    c:call(c.checked, "break_off", some_client(c))
  end),
  step(1, function(c)
    return c.t.job.url and #c.clients < MOST_CLIENTS
  end, add_client),
  disturbance(0.4, function(c)
    return c.clients[2]
  end, close_client),
  disturbance(2, function(c)
    return c.is_modern and changing_lists(c)[1] and #c.listens < MOST_SUBSCRIPTIONS
  end, listen),
  disturbance(0.6, has("listens"), function(c)
    c:call(c.checked, "cancel", c:take(c.listens))
  end),
  step(1.5, function(c)
    return not c.is_modern and c.t:has("resources.subscribe") and #c.subscribed < MOST_SUBSCRIPTIONS
  end, subscribe),
  step(0.8, has("subscribed"), function(c)
    local watched = c:take(c.subscribed)
    c:call(watched.client, "request", "resources/unsubscribe", { uri = watched.uri })
  end),
  step(3, function(c)
    return has_tools_to_act(c) and (c.listens[1] or not c.is_modern)
  end, change),
  step(0.6, function(c)
    return not c.is_modern and c.t:has("logging") and probes.has_own_state(c.t, c.clients[1])
  end, function(c)
    c:call(some_client(c), "request", "logging/setLevel", { level = c.choices:pick(logs.LEVELS) })
  end),
  step(0.6, function(c)
    return c.t:has_fixture("test_slow_tool")
      and c.t:has_fixture("test_slow_tool_state")
      and #c.works < MOST_FLOWS
  end, function(c)
    table.insert(c.works, c:make("work", c.checked, "start_work", some_client(c)))
  end),
  disturbance(0.8, has("works"), function(c)
    c:call(c.checked, "cancel_work", c:take(c.works))
  end),
  step(1.2, function(c)
    return has_tools_to_act(c) and #c.questions < MOST_FLOWS
  end, ask),
  step(2, has("questions"), function(c)
    c:call(c.checked, "answer", c:take(c.questions))
  end),
  step(1.2, function(c)
    return has_tasks(c) and #c.tasks < MOST_FLOWS
  end, start_task),
  step(1.5, has("tasks"), function(c)
    local task = assert(c.choices:pick(c.tasks, 0.4))
    c:call(c.checked, "poll_task", task)
    c.tasks = values.filter(c.tasks, function(other)
      return other ~= task or task.is_long
    end)
  end),
  step(0.5, has("tasks"), function(c)
    local task = c:take(c.tasks)
    c:call(c.checked, (task.is_long or may_race(c)) and "cancel_task" or "poll_task", task)
  end),
  step(3, function(c)
    return c.budget:callable()[1]
  end, use_stand_in),
}

---@type Vocabulary
return {
  CHECKS = CheckedServer.CHECKS,
  module = "scenarios.lib.checked.server",
  kinds = KINDS,
  closing = AGAIN,
  plain_steps = 12,
  mix_steps = { http = 140, stdio = 450 },
  most_steps = 130,
  open = function(c)
    c.clients, c.listed, c.given, c.served, c.used_ids, c.tokens = {}, {}, {}, {}, {}, 0
    c.sent, c.listens, c.subscribed, c.works, c.questions, c.tasks = {}, {}, {}, {}, {}, {}
    c.budget = StandInBudget.new(c.t)
    add_client(c)
  end,
}
