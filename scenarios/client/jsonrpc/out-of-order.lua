local builders = require("peers.server.builders")
local driven = require("scenarios.lib.driven")
local further = require("scenarios.lib.further")
local traffic = require("scenarios.lib.traffic")
local work = require("scenarios.lib.work")

local WORDS = { "first", "second", "third" }
local MATCHED = "jsonrpc:response:matched-by-id"

---Requests of one method that differ in a single member, which a client that merges equal ones has to see.
---@type { method: string, params: (fun(word: string): table), result: fun(word: string): table }[]
local KINDS = {
  {
    method = "tools/call",
    params = function(word)
      return { name = "test_simple_text", arguments = { word = word } }
    end,
    result = builders.tool_result,
  },
  {
    method = "resources/read",
    params = function(word)
      return { uri = ("test://template/%s/data"):format(word) }
    end,
    result = function(word)
      return { contents = { { uri = ("test://template/%s/data"):format(word), text = word } } }
    end,
  },
  {
    method = "prompts/get",
    params = function(word)
      return { name = "test_prompt_with_arguments", arguments = { arg1 = "same", arg2 = word } }
    end,
    result = builders.prompt_result,
  },
}

---@param t Context
---@param server Server
---@param connection Command
---@param kind table one of KINDS
local function overlap(t, server, connection, kind)
  local method, sent = kind.method, {}
  local function answer(call)
    local word = values.filter(WORDS, function(word)
      return values.covers(call.params, kind.params(word))
    end)[1]
    if not call.answered then
      call:result(kind.result(word or "unknown"))
    end
  end
  server:on(method, rpc.silence())
  for i, word in ipairs(WORDS) do
    sent[i] = connection:send(method, kind.params(word))
    sent[i].is_optional = kind ~= KINDS[1]
  end
  if kind == KINDS[1] then
    t:arrived(server:await(method))
  end
  local are_all_held = t:wait(function()
    return server:received(method)[#WORDS] or sent[1].report
  end, traffic.grace_ms(t))
  if not are_all_held and kind == KINDS[1] then
    t:not_applicable("the client makes one call at a time")
  end

  server:on(method, answer)
  local held, keys = server:received(method), {}
  for i = #held, 1, -1 do
    local key = json.encode(held[i].id)
    t:check("jsonrpc:request:id-unique", held[i], keys[key])
      :that(not keys[key], "an id of its own", "the same id " .. key)
    keys[key] = held[i]
    answer(held[i])
  end
  for i, word in ipairs(held[1] and WORDS or {}) do
    t:check(MATCHED):received(sent[i]:wait(), kind.result(word))
  end
end

return scenario {
  title = "Three calls, reads or prompts are under way at once, and are answered last first",
  since = "2024-11-05",
  checks = { "jsonrpc:request:id-unique", MATCHED },
  run = function(t)
    driven(t, "tell which call gets which result")
    local server = t:server()
    work.declare(server, "word")
    local connection = work.begin(t, server)
    for i = 1, further.is_due(t) and #KINDS or 1 do
      overlap(t, server, connection, KINDS[i])
    end
  end,
}
