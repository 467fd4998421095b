local probes = require("scenarios.lib.probes")
local traffic = require("scenarios.lib.traffic")

local TOKENS = { "a token", "", "1", 1, 0, -1, 9007199254740991, '\u{1F426}"\\' }

---Whether progress has been reported for a call, or is within some time.
---@param t Context
---@param call Call
---@param within_ms? integer
local function is_reported(t, call, within_ms)
  local token = call.sent.params._meta.progressToken
  local function find()
    return values.filter(call.client.notifications, function(notification)
      return notification.seq > call.request.seq and values.same(notification.params.progressToken, token)
    end)[1]
  end
  return call.ok and (find() or within_ms and t:wait(find, within_ms))
end

---A server may leave reports out when it is busy, so a token that got none is tried again alone.
---@param t Context
---@param calls Call[]
---@param call fun(token: any): Call
local function check_each_reported(t, calls, call)
  local check = t:check("progress:report:any-token")
  for i, sent in ipairs(is_reported(t, calls[1]) and calls or {}) do
    local token = sent.sent.params._meta.progressToken
    if sent.ok and not check.broken then
      local last = is_reported(t, sent) and sent or call(token):wait()
      local told = is_reported(t, last, traffic.grace_ms(t))
      if told or is_reported(t, call("new " .. i):wait()) then
        check
          :cite(last)
          :that(told, "progress for the token " .. values.show(token), "none, though others get it")
      end
    end
  end
end

return scenario {
  title = "A tool reports progress for several awkward tokens at once, for one of them again, and for none",
  since = "2024-11-05",
  official = { "tools-call-with-progress" },
  checks = {
    "progress:report:any-token",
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
    table.insert(calls, call(TOKENS[1]))
    t:check("progress:token:accepted", control):succeeded(calls[#calls]:wait())
    probes.follow_up(client)
    if t:catalogue_has(3) and not t:stand_in(tool) then
      check_each_reported(t, calls, call)
    end
  end,
}
