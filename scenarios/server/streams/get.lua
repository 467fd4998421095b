local event_loop = require("native.io")
local further = require("scenarios.lib.further")
local listening = require("scenarios.lib.listening")
local sessions = require("scenarios.lib.sessions")
local traffic = require("scenarios.lib.traffic")

local CHANGE, ID = "test_trigger_tool_change", "stream:get:stream-or-405"
local CHANGED, LONGEST_PAUSE_MS = "notifications/tools/list_changed", 400

---Tries again until the timeout, with a longer wait each time.
---@param t Context
---@param attempt fun(wait_ms: number): any
---@return any
local function keep_trying(t, attempt)
  local deadline, wait_ms = event_loop.now() + t.timeout_ms, 10
  local outcome
  repeat
    outcome, wait_ms = attempt(wait_ms), math.min(wait_ms * 2, LONGEST_PAUSE_MS)
  until outcome or event_loop.now() > deadline
  return outcome
end

---A server may notice that a stream was closed only when it next writes there, so changes give it cause to.
---@param t Context
---@param client Client
local function open_again(t, client)
  local closed = assert(client.stream)
  closed:disconnect()
  if sessions.check_kept(t, closed, client:request("ping")) then
    return
  end
  local is_taken = keep_trying(t, function(wait_ms)
    if client:open_stream() or client.stream.status ~= 409 then
      return true
    end
    listening.change(t, client, CHANGE)
    t:pause(wait_ms)
  end)
  t:check(ID, closed, client.stream)
    :that(is_taken, "a new stream, once the first is closed", client.stream:describe())
end

---A server may go on writing to the closed stream until it notices, and so lose the first changes.
---@param t Context
---@param client Client
local function check_heard_again(t, client)
  local before = #listening.heard(client, CHANGED)
  local is_heard = keep_trying(t, function(wait_ms)
    listening.trigger(t, client, CHANGE)
    return client:await(CHANGED, before + 1, wait_ms)
  end)
  t:check("stream:get:second-works", client.stream):that(is_heard, CHANGED .. " on the new stream", "none")
end

---After a network fault, a server learns of the old stream's end only when the new one is open.
---@param t Context
---@param client Client
local function replace_before_closing(t, client)
  local older, newer = assert(client.stream), client:get()
  if newer:is_streaming() then
    older:disconnect()
    client.stream = newer
    client:request("ping")
    check_heard_again(t, client)
  end
end

return scenario {
  title = "A client asks for the standalone stream, closes it, and asks again",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { ID, "session:errors:outlived", "stream:get:second-works" },
  alone = "with-changes",
  run = function(t)
    local client = t:client()
    t:control(client:request("ping"))

    client:open_stream()

    local get = assert(client.stream)
    if get.is_held and t:has_fixture(CHANGE) and t:has("tools.listChanged") then
      listening.change(t, client, CHANGE)
      client:await(CHANGED, 1, traffic.grace_ms(t))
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
      listening.trigger(t, client, CHANGE)
      -- Whether changes have to be announced at all is for other scenarios.
      local is_told = client:await(CHANGED, 1, traffic.grace_ms(t))
      open_again(t, client)
      if is_told and client.stream:is_streaming() then
        check_heard_again(t, client)
        if further.is_due(t) and not t.has_failed_check then
          replace_before_closing(t, client)
        end
      end
    end
  end,
}
