local Receiving = require("scenarios.lib.variety.receiver")
local samples = require("harness.lua.mcp.variations.samples")
local variations = require("harness.lua.mcp.variations")
local varied = require("peers.server.varied")
local variety = require("scenarios.lib.variety")

local PLAIN_DATA = { detail = "plain" }
local ERRORS = values.join(
  variations.at(
    "member",
    { "error", "code" },
    { ["the code 0"] = 0, ["a positive code"] = 40001, ["the code -1"] = -1 }
  ),
  variations.at(
    "member",
    { "error", "message" },
    { ["an empty message"] = "", ["a message beyond ASCII"] = samples.TEXT }
  ),
  variations.at("member", { "error", "data" }, {
    ["data that is an object"] = samples.OBJECT,
    ["data that is an array"] = { 1, "a" },
    ["data that is a string"] = "details",
    ["data that is a number"] = 0,
    ["data that is null"] = json.null,
  })
)

return scenario {
  title = "An error comes in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = variety.checks({ "member", "stream", "order", "same-id" }, variety.OF_BODIES),
  cases = { whole = {}, streamed = { transport = "http", stream = true } },
  circumstances = false,
  run = function(t, case)
    Receiving.demand_driver(t)
    local receiving, shows_code, shows_data = Receiving.new(t, { stream = case.stream }), nil, nil
    local framing = Receiving.framing(t, receiving.server)
    local all = values.join(
      ERRORS,
      varied.of_transport(t.revision, framing),
      framing ~= "json" and varied.of_order(t.revision, true)
    )

    local try = receiving:trying(function(group, timeout_ms)
      local attempt, command = receiving:request("tools/call", Receiving.CALL, function(call)
        varied.apply_to(call, group)
        call:error(protocol.INTERNAL_ERROR, { data = PLAIN_DATA })
      end, timeout_ms)
      local given = values.object(values.get(attempt.cited[2], "message", "response", "error"))
      local sent, code = given.code, values.get(command.error, "code")
      local has_data = values.same(values.get(command.error, "data") or json.null, given.data)
      if shows_code == nil then
        shows_code, shows_data = code == sent, has_data
      end
      -- An SDK's types may not tell a code of 0 from none.
      local has_arrived = command.error ~= nil and (not shows_code or (code or 0) == sent)
      attempt.problem = not has_arrived
          and ("%s, for the code %s"):format(command:describe(), values.show(sent))
        or shows_data and not has_data and ("the data %s, for %s"):format(
          values.show(command.error.data),
          values.show(given.data)
        )
        or nil
      return attempt
    end)
    variety.control(t, "an error", try)
    variety.try(t, "an error", all, try)
  end,
}
