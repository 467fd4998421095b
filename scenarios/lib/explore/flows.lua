-- The steps of a generated conversation with a server that begin subscriptions, questions and tasks.
local calls = require("scenarios.lib.calls")
local edge_values = require("scenarios.lib.explore.edge_values")
local exclusions = require("peers.client.exclusions")
local listening = require("scenarios.lib.listening")
local polls = require("scenarios.lib.tasks.polls")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local requests = require("scenarios.lib.explore.requests")
local sending = require("scenarios.lib.explore.sending")
local stand_ins = require("harness.lua.scenario.stand_ins")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local flows = {}

local LISTS = { "tools", "prompts", "resources" }
local ASKING = {
  modern = { "elicitation", "sampling", "request_state", "multi_round", "multiple_inputs", "list_roots" },
  legacy = { elicitation = "test_elicitation", sampling = "test_sampling" },
}

---@param c ServerConversation
---@return boolean
function flows.has_tools_to_act(c)
  return c.t:is_fixture_server()
    or next(values.object(values.get(c.t.job.subject, "stand_ins", c.t.revision))) ~= nil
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
function flows.changing_lists(c)
  return values.filter(LISTS, function(list)
    return c.t:has(list .. ".listChanged")
  end)
end

---@param c ServerConversation
function flows.listen(c)
  local client, filter = sending.some_client(c), {}
  for i, list in ipairs(flows.changing_lists(c)) do
    filter[list .. "ListChanged"] = c.choices:chance(i == 1 and 0.3 or 0.5) ~= (i == 1) or nil
  end
  local uri = c.t:has("resources.subscribe") and c.choices:chance(0.6) and watched_uri(c)
  filter.resourceSubscriptions = uri and { uri } or nil
  if next(filter) then
    table.insert(c.listens, c:make("listen", client, "listen", filter))
  end
end

---@param c ServerConversation
function flows.subscribe(c)
  local client = sending.some_client(c)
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
function flows.change(c)
  local lists = values.filter(flows.changing_lists(c), function(list)
    return c.budget:allows(listening.fixture_for(list))
  end)
  local watched = c.subscribed[1] and c.choices:chance(0.6) and c.choices:pick(c.subscribed)
  local what = watched and watched.uri
    or c.choices:chance(0.4) and watched_uri(c)
    or c.choices:pick(lists, 0.3)
  local fixture = what and listening.fixture_for(what)
  if fixture and c.budget:allows(fixture) then
    c.budget:spend(fixture)
    c:call(c.checked, "change", watched and watched.client or sending.some_client(c), what)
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
function flows.ask(c)
  local client = sending.some_client(c)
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
function flows.has_tasks(c)
  local is_declared = c.is_modern and tasks.has_extension(c.t.capabilities)
    or protocol.revision(c.t.revision).core_tasks and tasks.takes(c.t.capabilities, "tools/call")
  return is_declared and c.budget:allows("slow_compute")
end

---@param c ServerConversation
function flows.start_task(c)
  local client = sending.some_client(c)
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
function flows.use_stand_in(c)
  local fixture = assert(c.choices:pick(c.budget:callable()))
  local role = stand_ins.ROLE_OF[fixture]
  c.budget:spend(fixture)
  for _ = 0, role == "slow" and 0 or c.choices:below(2) do
    table.insert(c.sent, c:make("call", c.checked, "use_stand_in", sending.some_client(c), role))
  end
end

return flows
