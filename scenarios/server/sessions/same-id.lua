local inputs = require("harness.lua.mcp.inputs")
local sessions = require("scenarios.lib.sessions")

---@param call Call
local function is_refused(call)
  return call.error ~= nil or (call.status or 0) >= 400
end

return scenario {
  title = "While a tool waits for the client, a second request comes with the same id",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "session:ids:overlap-kept-apart", "stream:resume:names-last-event" },
  run = function(t)
    local params = { name = t:fixture("test_sampling"), arguments = { prompt = "Hello" } }
    local client = sessions.client(t, { capabilities = { sampling = {} }, holding = inputs.SAMPLING })
    local first = client:send("tools/call", params, { deliberate = true })
    local question = first:question(inputs.SAMPLING) or t:skip("needs test_sampling to ask on its own stream")

    local second = client:request("ping", {}, { id = first.id, deliberate = true })
    client:answer(question --[[@as Message]])
    first:wait()

    t:check("session:ids:overlap-kept-apart", first, second)
      :that(
        is_refused(second) or second.ok and not values.get(second.result, "content"),
        "the ping's answer, or a refusal",
        second:describe()
      )
      :that(
        is_refused(first) or values.get(first.result, "content"),
        "the tool's answer, or a refusal",
        first:describe()
      )
  end,
}
