-- When an error may go without the id of what it refuses.
local Traffic = require("tests.lua.traffic")
local expect = require("tests.lua.expect")
local json = require("native.json")
local values = require("harness.lua.core.values")

local REFUSAL = { id = json.null, error = { code = -32600, message = "Invalid request" } }

local tests = {}

---Whether a client's answer breaks the requirement, after the server has written that line.
local function is_blamed(line, answer)
  local traffic = Traffic.new("2025-03-26")
  traffic.recorder:bytes("data", traffic.channel, "server", line .. "\n")
  traffic:send("client", answer)
  return values.has(traffic:broken(), "jsonrpc:response:client:echoes-id client 2025-03-26")
end

function tests.a_client_may_refuse_a_whole_batch()
  local ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}'
  expect(is_blamed("[" .. ping .. "]", REFUSAL), false)
  expect(is_blamed("[" .. ping .. "]", { id = 2, result = {} }), true)
  expect(is_blamed(ping, REFUSAL), true)
end

return tests
