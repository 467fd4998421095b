local Traffic = require("tests.lua.traffic")
local expect = require("tests.lua.expect")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")

-- More than the index keeps of the requests that are over.
local MANY = 4200
local LISTED = { tools = json.array(), ttlMs = 0, cacheScope = "public" }

local tests = {}

local function exchange_many(traffic)
  for id = 1, MANY do
    traffic:request(id, "tools/list")
    traffic:answer(id, LISTED)
  end
end

local function progress(traffic, token, amount)
  return traffic:send(
    "server",
    { method = "notifications/progress", params = { progressToken = token, progress = amount } }
  )
end

function tests.a_response_finds_its_request_by_the_value_and_type_of_its_id()
  local traffic = Traffic.new(protocol.MODERN)
  local by_number, by_text = traffic:request(1, "tools/list"), traffic:request("1", "tools/list")
  expect(traffic:answer("1", LISTED).request.seq, by_text.seq)
  expect(traffic:answer(1, LISTED).request.seq, by_number.seq)
  expect(traffic:broken(), json.array())
  expect(traffic:answer(2, LISTED).request, nil)
  expect(#traffic:broken(), 1)
end

function tests.a_request_under_way_outlasts_any_number_of_others()
  local traffic = Traffic.new(protocol.MODERN)
  local slow = traffic:request("slow", "tools/list", { progressToken = "p" })
  exchange_many(traffic)
  expect(progress(traffic, "p", 1).cause.seq, slow.seq)
  expect(traffic:answer("slow", LISTED).request.seq, slow.seq)
  expect(traffic:broken(), json.array())
end

function tests.only_the_latest_answered_requests_are_kept_and_they_push_out_no_cancelled_one()
  local traffic = Traffic.new(protocol.MODERN)
  local cancelled = traffic:request("cancelled", "tools/list")
  traffic:send("client", { method = "notifications/cancelled", params = { requestId = "cancelled" } })
  exchange_many(traffic)
  local requests = traffic.channel.conversation.requests
  expect(requests:with_id("client", 1), nil)
  expect(requests:with_id("client", MANY).id, MANY)
  expect(requests:with_id("client", "cancelled").seq, cancelled.seq)
end

function tests.an_id_or_a_token_that_is_used_again_means_the_later_request()
  local traffic = Traffic.new(protocol.MODERN)
  local latest
  for _ = 1, 2 do
    latest = traffic:request(1, "tools/list", { progressToken = "p" })
    progress(traffic, "p", 1)
    traffic:answer(1, LISTED)
  end
  local requests = traffic.channel.conversation.requests
  expect(requests:with_id("client", 1).seq, latest.seq)
  expect(requests:with_token("client", "p").seq, latest.seq)
  expect(requests:with_token("server", "p"), nil)
  expect(traffic:broken(), json.array())
end

function tests.progress_after_the_response_is_held_against_the_server()
  local traffic = Traffic.new(protocol.MODERN)
  traffic:request(1, "tools/list", { progressToken = "p" })
  traffic:answer(1, LISTED)
  progress(traffic, "p", 1)
  expect(traffic:broken(), { "progress:report:stops-at-response server " .. protocol.MODERN })
end

return tests
