local Receiving = require("scenarios.lib.variety.receiver")
local samples = require("harness.lua.mcp.variations.samples")
local work = require("scenarios.lib.work")

local ARGUMENTS = values.merge(samples.OBJECT, {
  none = json.null,
  no = false,
  zero = 0,
  blank = "",
  list = json.array(),
  object = {},
  digits = "007",
  json = '{"a": 1}',
  snake_case = 1,
  camelCase = 1,
  _meta = "an argument like any other",
})

return scenario {
  title = "The application's arguments are null, false, zero, empty and nested",
  since = "2024-11-05",
  added = 3,
  checks = { "message:arguments:sent-unchanged" },
  circumstances = false,
  run = function(t)
    Receiving.demand_driver(t)
    local server = t:server()
    local called = work.call((work.begin(t, server)), nil, ARGUMENTS)

    local call = t:arrived(server:received("tools/call")[1])
    local pointer, observed, expected = values.difference(call.params.arguments, ARGUMENTS)
    t:check("message:arguments:sent-unchanged", call, called)
      :equal(observed, expected, "arguments" .. (pointer or ""))
  end,
}
