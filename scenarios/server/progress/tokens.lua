local probes = require("scenarios.lib.probes")

local TOKENS = { "a token", "", "1", 1, 0, -1, 9007199254740991, '\u{1F426}"\\' }

return scenario {
  title = "A tool reports progress for several awkward tokens at once, for one of them again, and for none",
  since = "2024-11-05",
  official = { "tools-call-with-progress" },
  checks = {
    "progress:report:known-token",
    "progress:report:rises",
    "progress:report:stops-at-response",
    "progress:token:accepted",
  },
  run = function(t)
    local tool, client, calls = t:fixture("test_tool_with_progress"), t:client(), {}
    local function call(token)
      return client:send(
        "tools/call",
        { name = tool, arguments = {}, _meta = token and { progressToken = token } }
      )
    end
    local control = t:control(call(nil):wait())

    for i, token in ipairs(TOKENS) do
      calls[i] = call(token)
    end
    for _, sent in ipairs(calls) do
      t:check("progress:token:accepted", control):succeeded(sent:wait())
    end
    probes.follow_up(client)
    t:check("progress:token:accepted", control):succeeded(call(TOKENS[1]):wait())
    probes.follow_up(client)
  end,
}
