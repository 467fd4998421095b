local builders = require("peers.server.builders")
local driven = require("scenarios.lib.driven")
local traffic = require("scenarios.lib.traffic")
local work = require("scenarios.lib.work")

local WORDS = { "first", "second", "third" }

return scenario {
  title = "Three calls are under way at once, and are answered last first",
  since = "2024-11-05",
  checks = { "jsonrpc:request:id-unique", "jsonrpc:response:matched-by-id" },
  run = function(t)
    driven(t, "tell which call gets which result")
    local server = t:server()
    work.declare(server, "word")
    local connection = work.begin(t, server)
    server:on("tools/call", rpc.silence())

    local sent = {}
    for i, word in ipairs(WORDS) do
      sent[i] = connection:send("tools/call", { name = "test_simple_text", arguments = { word = word } })
    end
    t:arrived(server:await("tools/call"))
    local are_all_held = t:wait(function()
      return server:received("tools/call")[#WORDS]
    end, traffic.grace_ms(t))
    if not are_all_held then
      t:not_applicable("the client makes one call at a time")
    end

    local held, keys = server:received("tools/call"), {}
    for i = #WORDS, 1, -1 do
      local key = json.encode(held[i].id)
      t:check("jsonrpc:request:id-unique", held[i], keys[key])
        :that(not keys[key], "an id of its own", "the same id " .. key)
      keys[key] = held[i]
      held[i]:result(builders.tool_result(tostring(values.get(held[i].params, "arguments", "word"))))
    end

    for i, word in ipairs(WORDS) do
      t:check("jsonrpc:response:matched-by-id"):received(sent[i]:wait(), builders.tool_result(word))
    end
  end,
}
