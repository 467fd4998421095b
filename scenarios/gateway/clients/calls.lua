local gateways = require("scenarios.lib.gateways")
local builders = require("peers.server.builders")
local inputs = require("harness.lua.mcp.inputs")
local logs = require("harness.lua.mcp.logs")

local PROGRESS = "notifications/progress"
local ANSWERS, NOTIFICATIONS = "gateway:clients:own-answers", "gateway:clients:own-notifications"
local NAMES = { "the first client", "the second client" }
local of = gateways.of

---@param t GatewayContext
---@param users GatewayUser[]
---@param id integer that both use, also as their progress token
---@return PendingWork[] works of which the second has no `held` if the gateway takes one call at a time
local function hold_both(t, users, id)
  local meta = { progressToken = id, [logs.LEVEL_KEY] = protocol.is_modern(t.revision) and "error" or nil }
  local works = {}
  for i, user in ipairs(users) do
    local patience_ms = i == 2 and t.timeout_ms / 2 or nil
    works[i] = user:hold(("%s, %d"):format(NAMES[i], id), { _meta = meta }, { id = id }, patience_ms)
  end
  local one, two = assert(works[1].held), works[2].held
  local is_alike = two and (one.id == two.id or one.meta.progressToken == two.meta.progressToken)
  if two and is_alike and one.message.channel.conversation == two.message.channel.conversation then
    -- The upstream cannot tell such calls apart, so what it sends may break a rule.
    one.deliberate, two.deliberate = true, true
  end
  return works
end

---@param t GatewayContext
---@param works PendingWork[]
---@param order integer[] of those that are answered
---@return boolean is_right
local function answer(t, works, order)
  for _, i in ipairs(order) do
    works[i].held = t.upstream:await(works[i].is_own)
    if works[i].held then
      works[i].held:result(builders.tool_result("for " .. NAMES[i]))
    end
  end
  local check
  for _, i in ipairs(order) do
    works[i].call:wait()
    check = check
      or t:check(
        ANSWERS,
        of(NAMES[1], works[1].call),
        of(NAMES[2], works[2].call),
        works[1].held,
        works[2].held
      )
    check:that(works[i].call.ok, "a result for " .. NAMES[i], works[i].call:describe())
    local own = builders.tool_result("for " .. NAMES[i])
    gateways.check_arrival(check, "client", works[i].call.result, own, "result")
  end
  return not check.broken
end

---@param t GatewayContext
---@param users GatewayUser[]
---@param works PendingWork[]
---@return fun() judge for when all that was sent has arrived
local function notify_both(t, users, works)
  local sent = {}
  for i, work in ipairs(works) do
    local held = assert(work.held)
    local function notify(method, params, member)
      local message = gateways.sent(t, function()
        held:notify(method, params)
      end)
      table.insert(
        sent,
        { to = i, method = method, message = message, member = member, mark = params[member] }
      )
    end
    if held.meta.progressToken ~= nil then
      notify(PROGRESS, { progressToken = held.meta.progressToken, progress = 10 * i }, "progress")
    end
    if not held.modern or held.meta[logs.LEVEL_KEY] then
      notify(logs.METHOD, { level = "emergency", data = "for " .. NAMES[i] }, "data")
    end
  end
  local function told(i, one)
    return users[i]:told(one.method, function(params)
      return params[one.member] == one.mark
    end)
  end
  t.retries:wait(function()
    return #values.filter(sent, function(one)
      return one.method == PROGRESS and not (told(1, one) or told(2, one))
    end) == 0
  end, t:scaled(500))
  return function()
    for _, one in ipairs(sent) do
      local stray = told(3 - one.to, one)
      if stray or told(one.to, one) then
        local asked = works[one.to]
        t:check(
          NOTIFICATIONS,
          of(NAMES[one.to], asked.call.request),
          assert(asked.held).message,
          one.message,
          of(NAMES[3 - one.to], stray)
        ):that(
          not stray,
          ("%s at %s alone"):format(one.method, NAMES[one.to]),
          "it came out at " .. NAMES[3 - one.to]
        )
      end
    end
  end
end

---A gateway that cannot tell whose question it is may refuse it.
---@param t GatewayContext
---@param users GatewayUser[]
---@param works PendingWork[]
local function ask_each(t, users, works)
  for i, work in ipairs(works) do
    local held, asked = assert(work.held), {}
    if held.modern or not values.get(held.message:capabilities("client"), "sampling") then
      return
    end
    for j, user in ipairs(users) do
      user.client:on(inputs.SAMPLING, function(request)
        asked[j] = request
        return inputs.ANSWERS[inputs.SAMPLING]
      end)
    end
    local response = held:ask(inputs.SAMPLING, inputs.SAMPLE.params)
    if next(asked) then
      t:check(
        NOTIFICATIONS,
        of(NAMES[i], work.call.request),
        held.message,
        response and response.request,
        of(NAMES[3 - i], asked[3 - i])
      ):that(
        not asked[3 - i],
        ("the question at %s alone"):format(NAMES[i]),
        "it came out at " .. NAMES[3 - i]
      )
    elseif not response then
      return
    end
  end
end

return scenario {
  title = "Two clients call at once with the same id and the same progress token, and then one cancels",
  since = "2024-11-05",
  transport = "http",
  added = 3,
  cases = gateways.ERAS,
  checks = { ANSWERS, NOTIFICATIONS },
  ---@param t GatewayContext
  run = function(t, case)
    gateways.server(t, case)
    local users = {}
    for i in ipairs(NAMES) do
      users[i] = gateways.user(t, { capabilities = { sampling = {} } })
      users[i]:open_stream()
      t:control((users[i]:call()))
    end

    local works = hold_both(t, users, 7001)
    if not works[2].held then
      answer(t, works, { 1, 2 })
      return
    end
    local judge_notifications = notify_both(t, users, works)
    if not protocol.is_modern(t.revision) then
      ask_each(t, users, works)
    end
    local is_right = answer(t, works, { 2, 1 })
    judge_notifications()

    for leaver = 1, is_right and 2 or 0 do
      works = hold_both(t, users, 7001 + leaver)
      local leaving, staying = works[leaver], works[3 - leaver]
      t:arrived(works[2].held)
      leaving.call:abort()
      t.retries:wait(function()
        return gateways.cancellation_of(leaving.held) or gateways.cancellation_of(staying.held)
      end, t:scaled(500))
      local mistaken = gateways.cancellation_of(staying.held) or nil
      t:check(
        ANSWERS,
        of(NAMES[leaver], leaving.call),
        of(NAMES[3 - leaver], staying.call),
        leaving.held,
        staying.held,
        mistaken
      ):that(
        not mistaken,
        ("only the call of %s is cancelled"):format(NAMES[leaver]),
        ("that of %s was"):format(NAMES[3 - leaver])
      )
      if mistaken or not answer(t, works, { 3 - leaver }) then
        return
      end
    end
  end,
}
