local listening = require("scenarios.lib.listening")
local traffic = require("scenarios.lib.traffic")

return scenario {
  title = "A client asks for the standalone stream",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "stream:get:stream-or-405" },
  alone = "with-changes",
  run = function(t)
    local client = t:client()
    t:control(client:request("ping"))

    client:open_stream()

    local get = assert(client.stream)
    if get.is_held and t:has_fixture("test_trigger_tool_change") and t:has("tools.listChanged") then
      listening.change(t, client, "test_trigger_tool_change")
      client:await("notifications/tools/list_changed", 1, traffic.grace_ms(t))
    end
    if not (get.status or get.ended) then
      t:skip("needs an event on the GET stream, whose status the server is holding back")
    end
    -- This shows that a 404 was not for the session.
    client:request("ping")
  end,
}
