-- A rule's verdict does not depend on how much traffic lies between the two messages that it compares.
local IdSet = require("harness.lua.trace.id_set")
local Traffic = require("tests.lua.traffic")
local errors = require("harness.lua.core.errors")
local event_ids = require("harness.lua.trace.event_ids")
local expect = require("tests.lua.expect")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- More than are kept whole.
local MANY = 4200

local tests = {}

local function ask(traffic, id, token, method)
  local params = { _meta = { progressToken = token }, name = method and "a" }
  return traffic:send("client", { id = id, method = method or "ping", params = params })
end

local function ping(traffic, id, token)
  ask(traffic, id, token)
  traffic:send("server", { id = id, result = {} })
end

local function notify(traffic, from, method, params)
  traffic:send(from, { method = "notifications/" .. method, params = params })
end

local function session()
  local traffic, info = Traffic.new(protocol.LEGACY), { name = "a", version = "1" }
  local greeting =
    { protocolVersion = protocol.LEGACY, capabilities = {}, clientInfo = info, serverInfo = info }
  traffic:send("client", { id = "hello", method = "initialize", params = greeting })
  traffic:send("server", { id = "hello", result = greeting })
  notify(traffic, "client", "initialized")
  return traffic
end

local function fill_both_queues(traffic)
  for id = 1, MANY do
    ping(traffic, id)
    ping(traffic, "with token " .. id, id)
  end
end

local function count_broken(traffic, id)
  local finding = traffic.judge.by_key[id .. protocol.LEGACY]
  return finding and finding.broken or 0
end

function tests.ids_that_look_alike_stay_apart()
  local ids =
    { 7, "7", "07", "", "0", 0, -7, 7.5, 71, "a7", "a", "a0", math.maxinteger, ("9"):rep(30), { 7 } }
  local set = IdSet.new()
  for _, id in ipairs(ids) do
    expect(set:has("one", id), false)
    set:add("one", id)
    expect({ set:has("one", id), set:has("other", id) }, { true, false })
  end
end

function tests.ids_that_count_up_take_a_bit_each()
  local set, words = IdSet.new(), 0
  for id = 0, 6399 do
    set:add("", id)
    set:add("", "request-" .. id + 64)
  end
  for _, kept in ipairs({ set.words, set.numbers[""] }) do
    words = words + #values.keys(kept)
  end
  expect(words, 200)
end

function tests.violations_are_found_long_afterwards()
  local traffic = session()
  ping(traffic, "3fa9c01e-77aa", "early")
  fill_both_queues(traffic)
  ping(traffic, "1")
  expect(traffic:broken(), json.array())
  for _, id in ipairs({ 1, "3fa9c01e-77aa", "with token 1", "hello" }) do
    ping(traffic, id)
  end
  notify(traffic, "server", "progress", { progressToken = "early", progress = 1 })
  expect(count_broken(traffic, "jsonrpc:request:id-unique client"), 4)
  expect(count_broken(traffic, "progress:report:stops-at-response server"), 1)
  expect(count_broken(traffic, "progress:report:known-token server"), 0)
end

function tests.what_may_still_get_a_message_is_kept()
  local traffic = session()
  local cancelled = ask(traffic, "cancelled")
  notify(traffic, "client", "cancelled", { requestId = "cancelled" })
  ask(traffic, "task", "of a task", "tools/call")
  traffic:send("server", { id = "task", result = { task = { taskId = "t" } } })
  notify(traffic, "server", "progress", { progressToken = "of a task", progress = 2 })
  fill_both_queues(traffic)
  expect(traffic:send("server", { id = "cancelled", result = {} }).request.seq, cancelled.seq)
  notify(traffic, "server", "progress", { progressToken = "of a task", progress = 1 })
  notify(traffic, "client", "cancelled", { requestId = "hello" })
  expect(count_broken(traffic, "progress:report:rises server"), 1)
  expect(count_broken(traffic, "progress:report:stops-at-response server"), 0)
  expect(count_broken(traffic, "cancellation:initialize:never client"), 1)
end

function tests.a_request_may_be_cancelled_long_afterwards()
  local traffic = session()
  fill_both_queues(traffic)
  notify(traffic, "client", "cancelled", { requestId = 1 })
  expect(traffic:broken(), json.array())
end

function tests.a_page_is_compared_with_one_long_before()
  local traffic = Traffic.new(protocol.MODERN)
  local function page(id, cursor, scope, next_cursor)
    local meta = traffic:request("meta " .. id, "tools/list").meta
    traffic:answer("meta " .. id, { tools = json.array(), ttlMs = 0, cacheScope = "public" })
    traffic:send("client", { id = id, method = "tools/list", params = { cursor = cursor, _meta = meta } })
    traffic:answer(id, { tools = json.array(), ttlMs = 0, cacheScope = scope, nextCursor = next_cursor })
  end
  page(0, nil, "public", "second")
  for id = 1, MANY // 2 do
    page(id, nil, "public")
  end
  page(-1, "second", "public")
  expect(traffic:broken(), json.array())
  page(-2, "second", "private")
  expect(traffic:broken(), { "caching:hints:one-scope-for-all-pages server " .. protocol.MODERN })
end

function tests.an_event_id_is_known_for_the_whole_session()
  local conversation = {}
  local function send(id, data, resumed_after)
    local channel = { conversation = conversation, server = {}, client = { headers = {} } }
    channel.client.headers["last-event-id"] = resumed_after
    return event_ids.note(channel, { id = id, data = data }) and "replay" or channel.server.reused_event_id
  end
  local long = ("x"):rep(300)
  for id = 1, MANY do
    expect(send("s-" .. id, long), nil)
  end
  expect(send("s-1", long), "s-1")
  expect(send("s-1", long, "s-4000"), "s-1")
  expect(send("s-4001", long, "s-4000"), "replay")
  expect(send("s-4001", long .. "y", "s-4000"), "s-4001")
  expect(send("json", '{"a":1,"b":2}'), nil)
  expect(send("json", '{"b": 2, "a": 1}', "s-4000"), "replay")
  expect(send("json", '{"b": 1, "a": 2}', "s-4000"), "json")
  local _, failure = errors.try(send, "s-2", long, "s-1")
  expect(failure.message:match("too long ago"), "too long ago")
end

return tests
