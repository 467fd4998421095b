-- The kinds of step in a generated conversation with a server, and how often each is taken.
local CheckedServer = require("scenarios.lib.checked.server")
local Conversation = require("scenarios.lib.explore.conversation")
local StandInBudget = require("scenarios.lib.explore.stand_in_budget")
local flows = require("scenarios.lib.explore.flows")
local listings = require("harness.lua.mcp.listings")
local logs = require("harness.lua.mcp.logs")
local probes = require("scenarios.lib.probes")
local sending = require("scenarios.lib.explore.sending")
local values = require("harness.lua.core.values")

local step, disturbance = Conversation.step, Conversation.disturbance

local MOST_CLIENTS, MOST_SUBSCRIPTIONS, MOST_FLOWS = 3, 4, 3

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
      local client = sending.some_client(c)
      sending.issue(c, client, "request", sending.some_request(c, client))
    end,
  },
  sending.SEND,
  sending.SETTLE,
  sending.AGAIN,
  step(1, nil, sending.repeat_request),
  step(3.5, nil, sending.burst),
  disturbance(3, nil, sending.mistake),
  step(0.7, nil, function(c)
    local listing = assert(c.choices:pick(listings.ALL))
    if c.t:has(listing.capability) then
      c:call(sending.some_client(c), "list", listing.method, listing.member)
    end
  end),
  disturbance(0.7, function(c)
    return not c.is_modern
  end, function(c)
    c:call(sending.some_client(c), "notify", "notifications/com.example/notice", nil, { deliberate = true })
  end),
  disturbance(1.5, sending.may_race, function(c)
    sending.give_up(c, "cancel")
  end),
  disturbance(1, function(c)
    return c.answered
      and not (c.is_modern and c.t.job.url)
      and not CheckedServer.is_anonymous(c.answered.client)
  end, function(c)
    c:call(c.checked, "cancel_late", c.answered)
  end),
  disturbance(1, function(c)
    return c.t.job.url and not c.is_modern and sending.may_race(c)
  end, function(c)
    sending.give_up(c, "disconnect")
  end),
  disturbance(0.4, function(c)
    local address = c.t.job.url
    return address
      and address:find("^http:")
      and not address:find("?", 1, true)
      and not c.t.job.headers[1]
      and not c.clients[1].sse
  end, function(c)
    c:call(c.checked, "break_off", sending.some_client(c))
  end),
  step(1, function(c)
    return c.t.job.url and #c.clients < MOST_CLIENTS
  end, sending.add_client),
  disturbance(0.4, function(c)
    return c.clients[2]
  end, sending.close_client),
  disturbance(2, function(c)
    return c.is_modern and flows.changing_lists(c)[1] and #c.listens < MOST_SUBSCRIPTIONS
  end, flows.listen),
  disturbance(0.6, has("listens"), function(c)
    c:call(c.checked, "cancel", c:take(c.listens))
  end),
  step(1.5, function(c)
    return not c.is_modern and c.t:has("resources.subscribe") and #c.subscribed < MOST_SUBSCRIPTIONS
  end, flows.subscribe),
  step(0.8, has("subscribed"), function(c)
    local watched = c:take(c.subscribed)
    c:call(watched.client, "request", "resources/unsubscribe", { uri = watched.uri })
  end),
  step(3, function(c)
    return flows.has_tools_to_act(c) and (c.listens[1] or not c.is_modern)
  end, flows.change),
  step(0.6, function(c)
    return not c.is_modern and c.t:has("logging") and probes.has_own_state(c.t, c.clients[1])
  end, function(c)
    c:call(sending.some_client(c), "request", "logging/setLevel", { level = c.choices:pick(logs.LEVELS) })
  end),
  step(0.6, function(c)
    return c.t:has_fixture("test_slow_tool")
      and c.t:has_fixture("test_slow_tool_state")
      and #c.works < MOST_FLOWS
  end, function(c)
    table.insert(c.works, c:make("work", c.checked, "start_work", sending.some_client(c)))
  end),
  disturbance(0.8, has("works"), function(c)
    c:call(c.checked, "cancel_work", c:take(c.works))
  end),
  step(1.2, function(c)
    return flows.has_tools_to_act(c) and #c.questions < MOST_FLOWS
  end, flows.ask),
  step(2, has("questions"), function(c)
    c:call(c.checked, "answer", c:take(c.questions))
  end),
  step(1.2, function(c)
    return flows.has_tasks(c) and #c.tasks < MOST_FLOWS
  end, flows.start_task),
  step(1.5, has("tasks"), function(c)
    local task = assert(c.choices:pick(c.tasks, 0.4))
    c:call(c.checked, "poll_task", task)
    c.tasks = values.filter(c.tasks, function(other)
      return other ~= task or task.is_long
    end)
  end),
  step(0.5, has("tasks"), function(c)
    local task = c:take(c.tasks)
    c:call(c.checked, (task.is_long or sending.may_race(c)) and "cancel_task" or "poll_task", task)
  end),
  step(3, function(c)
    return c.budget:callable()[1]
  end, flows.use_stand_in),
}

---@type Vocabulary
return {
  CHECKS = CheckedServer.CHECKS,
  module = "scenarios.lib.checked.server",
  kinds = KINDS,
  closing = sending.AGAIN,
  plain_steps = 12,
  mix_steps = { http = 140, stdio = 450 },
  most_steps = 130,
  open = function(c)
    c.clients, c.listed, c.given, c.served, c.used_ids, c.tokens = {}, {}, {}, {}, {}, 0
    c.sent, c.listens, c.subscribed, c.works, c.questions, c.tasks = {}, {}, {}, {}, {}, {}
    c.budget = StandInBudget.new(c.t)
    sending.add_client(c)
  end,
}
