local event_loop = require("native.io")
local listening = require("scenarios.lib.listening")
local traffic = require("scenarios.lib.traffic")

local CHANGE, ID = "test_trigger_tool_change", "stream:get:stream-or-405"
local LONGEST_PAUSE_MS = 400

---A server may notice that a stream was closed only when it next writes there, so changes give it cause to.
---@param t Context
---@param client Client
local function open_again(t, client)
  local closed, deadline, pause_ms = assert(client.stream), event_loop.now() + t.timeout_ms, 10
  closed:disconnect()
  client:request("ping")
  while not client:open_stream() and client.stream.status == 409 and event_loop.now() < deadline do
    listening.change(t, client, CHANGE)
    t:pause(pause_ms)
    pause_ms = math.min(pause_ms * 2, LONGEST_PAUSE_MS)
  end
  t:check(ID, closed, client.stream)
    :that(client.stream.status ~= 409, "a new stream, once the first is closed", client.stream:describe())
end

return scenario {
  title = "A client asks for the standalone stream, closes it, and asks again",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { ID },
  alone = "with-changes",
  run = function(t)
    local client = t:client()
    t:control(client:request("ping"))

    client:open_stream()

    local get = assert(client.stream)
    if get.is_held and t:has_fixture(CHANGE) and t:has("tools.listChanged") then
      listening.change(t, client, CHANGE)
      client:await("notifications/tools/list_changed", 1, traffic.grace_ms(t))
    end
    if not (get.status or get.ended) then
      t:skip("needs an event on the GET stream, whose status the server is holding back")
    end
    -- This shows that a 404 was not for the session.
    client:request("ping")
    local can_write = t:has_fixture(CHANGE)
      and not t:stand_in(CHANGE)
      and listening.reaches_session(t, CHANGE)
    if t:catalogue_has(3) and get:is_streaming() and can_write and t:has("tools.listChanged") then
      open_again(t, client)
    end
  end,
}
