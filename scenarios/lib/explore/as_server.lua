-- The steps of a generated conversation with a client.
local CheckedClient = require("scenarios.lib.checked.client")
local Conversation = require("scenarios.lib.explore.conversation")
local Driver = require("harness.lua.scenario.driver")
local HeldCall = require("scenarios.lib.checked.held_call")
local coroutines = require("harness.lua.core.coroutines")
local edge_values = require("scenarios.lib.explore.edge_values")
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local step, disturbance = Conversation.step, Conversation.disturbance

local MOST_CONNECTIONS, MOST_HELD, MOST_SUBSCRIPTIONS, MOST_ROUNDS = 3, 12, 3, 3
local LISTS = { "tools", "prompts", "resources" }
local ERRORS = { protocol.INTERNAL_ERROR, protocol.INVALID_PARAMS, 1234 }
local CURSORS = { "next", "eyJwIjoyfQ==", "a b&c=\u{E9}" }
local SPELLINGS = { text = true, framing = true, stream = true, header = true }

---@class ClientConversation: GeneratedConversation
---@field checked CheckedClient
---@field connections CheckedConnection[]
---@field held HeldCall[]
---@field subscriptions { connection: CheckedConnection, subscription: CheckedSubscription, filter: table }[]

---@param c ClientConversation
local function connect(c)
  local t = c.t
  local has_tasks = c.is_modern and t:has("tasks-extension")
    or protocol.revision(t.revision).core_tasks and t:has("tasks")
  local options = {
    input = c.choices:chance(c.is_mix and 1 or 0.8) or nil,
    tasks = has_tasks and c.choices:chance(c.is_mix and 1 or 0.6) or nil,
  }
  table.insert(c.connections, c:make("client", c.checked, "connect", next(options) and options or nil))
end

---@param c ClientConversation
---@return CheckedConnection
local function some_connection(c)
  return assert(c.choices:pick(c.connections, 0.5))
end

---@type { method: string, weight: number, draw: fun(choices: Choices): table }[]
local CALLS = {
  {
    method = "tools/call",
    weight = 4,
    draw = function(choices)
      local arguments = {}
      for i = 1, choices:below(3, 0.2) do
        arguments[({ "first", "second" })[i]] = edge_values.any(choices)
      end
      return { name = "test_simple_text", arguments = arguments }
    end,
  },
  {
    method = "prompts/get",
    weight = 1,
    draw = function(choices)
      return { name = "test_simple_prompt", arguments = { topic = edge_values.text(choices) } }
    end,
  },
  {
    method = "resources/read",
    weight = 1,
    draw = function(choices)
      return { uri = ("test://template/%d/data"):format(edge_values.marker(choices)) }
    end,
  },
  {
    method = "tools/call",
    weight = 1,
    draw = function(choices)
      return { name = "test_x_mcp_header", arguments = { region = edge_values.marked_text(choices) } }
    end,
  },
  {
    method = "completion/complete",
    weight = 0.5,
    draw = function(choices)
      local ref = { type = "ref/prompt", name = "test_prompt_with_arguments" }
      return { ref = ref, argument = { name = "arg1", value = edge_values.text(choices) } }
    end,
  },
}

---@param c ClientConversation
---@return string method
---@return table params
local function some_call(c)
  local call = c.choices:deal(CALLS, function(call)
    return call.weight
  end, "call", "call after " .. c.previous) --[[@as table]]
  return call.method, call.draw(c.choices)
end

---@param c ClientConversation
---@return AnswerForm?
local function some_form(c)
  local choices, form = c.choices, {}
  form.stream = c.t.transport == "http" and choices:chance(0.4) or nil
  form.error = choices:chance(0.12) and choices:pick(ERRORS) or nil
  if not form.error then
    form.text = choices:chance(0.4) and edge_values.text(choices) or nil
    local spelling = choices:below(3, 0.6)
    form.in_pieces = spelling == 1 or nil
    form.varied = spelling == 2
        and values.get(
          choices:pick(values.filter(HeldCall.variations(c.t, form.stream), function(variation)
            return SPELLINGS[variation.kind]
          end)),
          "name"
        )
      or nil
  end
  return next(form) and form or nil
end

---@param c ClientConversation
---@return HeldCall
local function send(c)
  local connection = some_connection(c)
  local method, params = some_call(c)
  local options = method == "tools/call" and c.choices:chance(0.6) and { progress = true } or nil
  table.insert(c.held, c:make("call", connection, "send", method, params, options))
  return c.held[#c.held]
end

---Each step that is about a held call makes one if it has to, so that shrinking can leave out the others.
---@param c ClientConversation
---@return HeldCall
local function some_held(c)
  return c.held[1] and c.held[#c.held - c.choices:below(#c.held)] or send(c)
end

---@param c ClientConversation
---@return HeldCall held for the last time
local function take_held(c)
  if not c.held[1] then
    send(c)
  end
  return c:take(c.held)
end

---@param c ClientConversation
---@param connection CheckedConnection
local function forget_held(c, connection)
  c.held = values.filter(c.held, function(held)
    return held.connection ~= connection
  end)
end

---@param c ClientConversation
local function ask(c)
  local held = some_held(c)
  local method =
    c.choices:pick({ inputs.ELICITATION, inputs.SAMPLING, inputs.ROOTS, not c.is_modern and "ping" or nil })
  if not c.is_modern or protocol.NAMED_BY[held.method] and held.rounds < MOST_ROUNDS then
    c:call(held, "ask", method, c.is_modern and c.choices:chance(0.6) or nil)
  end
end

---@param c ClientConversation
local function list(c)
  local method = c.choices:pick({ "prompts/list", "resources/list", "resources/templates/list" })
  local layout = {}
  for i = 0, c.choices:below(#CURSORS + 1) do
    layout[i + 1] = { size = (c.choices:below(4) + 1) % 4, cursor = CURSORS[i] }
  end
  c:call(some_connection(c), "list", method, layout)
end

---@param c ClientConversation
local function listen(c)
  local connection = some_connection(c)
  local filter = { [c.choices:pick(LISTS, 0.4) .. "ListChanged"] = true }
  local subscription = c:make("subscription", connection, "listen", filter)
  table.insert(c.subscriptions, { connection = connection, subscription = subscription, filter = filter })
end

---@param c ClientConversation
local function publish(c)
  local open = c.choices:pick(c.subscriptions)
  local name = open and next(open.filter):match("%l+") or c.choices:pick(LISTS)
  c:call(
    open and open.connection or some_connection(c),
    "publish",
    ("notifications/%s/list_changed"):format(name)
  )
end

---@param c ClientConversation
local function close(c)
  local connection = c:take(c.connections)
  forget_held(c, connection)
  c.subscriptions = values.filter(c.subscriptions, function(open)
    return open.connection ~= connection
  end)
  c:call(connection, "close")
end

---@param c ClientConversation
---@return boolean
local function has_room(c)
  return #c.held < MOST_HELD
end

---@param c ClientConversation
---@return boolean whether each request has a stream of its own
local function is_streamable(c)
  return c.t.transport == "http" and not c.connections[1].server.sse
end

local SEND = step(4, has_room, send)

local ANSWER_ALL = step(0.3, function(c)
  return c.held[1]
end, function(c)
  local connection = c.held[#c.held].connection
  forget_held(c, connection)
  c:call(connection, "answer_all")
end)

---@type StepKind[]
local KINDS = {
  {
    weight = 8,
    is_plain = true,
    play = function(c)
      local connection = some_connection(c)
      local method, params = some_call(c)
      c:call(connection, "request", method, params, some_form(c))
    end,
  },
  SEND,
  step(3, nil, function(c)
    c:call(take_held(c), "answer", some_form(c))
  end),
  ANSWER_ALL,
  step(1, nil, function(c)
    c:queue(2 + c.choices:below(c.is_mix and 5 or 12, 0.3), SEND, ANSWER_ALL)
  end),
  step(3, nil, function(c)
    c:call(some_held(c), "progress")
  end),
  step(3, function(c)
    return not c.is_modern or c.t:has("input-auto")
  end, ask),
  disturbance(2, function(c)
    return c.t:has("cancel")
  end, function(c)
    c:call(
      take_held(c),
      "cancel",
      c.choices:pick({ false, "late", not c.is_mix and "crossing" or nil }) or nil
    )
  end),
  step(1, nil, function(c)
    local is_log = not c.is_modern and c.choices:chance(0.6)
    local params = is_log and { level = "error", data = edge_values.any(c.choices) } or nil
    c:call(
      some_held(c),
      "notify",
      is_log and "notifications/message" or "notifications/com.example/notice",
      params
    )
  end),
  step(1.5, nil, list),
  disturbance(1.2, function(c)
    return c.is_modern and c.t:has("listen") and #c.subscriptions < MOST_SUBSCRIPTIONS
  end, listen),
  step(2, function(c)
    return c.subscriptions[1] or not c.is_modern
  end, publish),
  step(0.6, function(c)
    return c.subscriptions[1]
  end, function(c)
    local open = c:take(c.subscriptions)
    c:call(
      open.connection,
      "end_listen",
      open.subscription,
      c.t:has("cancel") and c.choices:chance(0.5) and "client" or "server"
    )
  end),
  step(0.7, function(c)
    return values.get(c.connections[1].options, "tasks") and has_room(c)
  end, function(c)
    local params = { name = "slow_compute", arguments = { label = edge_values.marked_text(c.choices) } }
    table.insert(c.held, c:make("task", c.connections[1], "send", "tools/call", params, { task = true }))
  end),
  step(0.7, function(c)
    return is_streamable(c) and protocol.revision(c.t.revision).stream_polling and not c.is_modern
  end, function(c)
    c:call(some_held(c), "suspend")
  end),
  step(0.4, function(c)
    return #c.connections < MOST_CONNECTIONS
  end, connect),
  step(0.3, function(c)
    return c.connections[2]
  end, close),
  disturbance(0.5, function(c)
    return is_streamable(c) and c.may_end
  end, function(c)
    c:call(take_held(c), "lose", c.choices:pick({ "finish", "cut", "reset" }))
  end),
  disturbance(0.3, function(c)
    -- A response on a request's own stream may well be taken for its answer.
    return c.may_end and not is_streamable(c)
  end, function(c)
    c:call(some_held(c), "stray_response")
  end),
}

---@type Vocabulary
return {
  CHECKS = CheckedClient.CHECKS,
  module = "scenarios.lib.checked.client",
  kinds = KINDS,
  plain_steps = 4,
  mix_steps = { http = 140, stdio = 280 },
  most_steps = 120,
  open = function(c)
    -- What a driver has served before depends on the number of workers.
    if c.t.job.kept and not (c.is_mix or c.t.job.shrinking) then
      coroutines.close(c.t.subject.handle)
      c.t.job.kept = nil
      c.t.subject = Driver.start(c.t)
    end
    c.connections, c.held, c.subscriptions = {}, {}, {}
    connect(c)
  end,
}
