local listening = require("scenarios.lib.listening")
local probes = require("scenarios.lib.probes")

-- The version of the catalogue.
local WATCHES_ALL_SINCE = 3

return scenario {
  title = "The server's input ends right after some requests, and no signal follows",
  since = "2024-11-05",
  transport = "stdio",
  checks = {
    "stdio:shutdown:answers-before-exit",
    "stdio:shutdown:exits-at-end-of-input",
    "stdio:shutdown:legacy-exits-at-end-of-input",
  },
  run = function(t)
    -- No further round can follow the end of input.
    local client = t:client({ completes = false })
    local link = client.link --[[@as StdioLink]]
    t:control(probes.follow_up(client))
    local is_modern = protocol.is_modern(t.revision)
    if t:catalogue_has(WATCHES_ALL_SINCE) then
      listening.to_everything(t, client)
    elseif is_modern and values.get(t.capabilities, "tools", "listChanged") then
      client:listen({ toolsListChanged = true })
    end
    -- A tool that takes a moment is what a hasty exit cuts off.
    local calls = {}
    for _, name in ipairs({ "test_tool_with_progress", "test_simple_text" }) do
      calls[#calls + 1] = t:has_fixture(name) and client:send("tools/call", { name = name, arguments = {} })
        or nil
    end
    calls[#calls + 1] = client:send(probes.simplest_method(client.revision))

    link:end_input()
    local exit = t:wait(function()
      return link.exit
    end)

    t
      :check(
        is_modern and "stdio:shutdown:exits-at-end-of-input" or "stdio:shutdown:legacy-exits-at-end-of-input"
      )
      :that(exit, "the process exits", ("it still ran after %g s"):format(t.timeout_ms / 1000))
    for _, call in ipairs(calls) do
      t:check("stdio:shutdown:answers-before-exit", call)
        :that(call.response, "a response", "none before the exit")
    end
  end,
}
