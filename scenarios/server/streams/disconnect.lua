return scenario {
  title = "A client loses the connection of a running tool, and does not cancel it",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  run = function(t)
    local arguments = { key = ("disconnect-%x"):format(math.random(0)) }
    local run =
      { name = t:fixture("test_slow_tool"), arguments = arguments, _meta = { progressToken = "slow" } }
    local ask = { name = t:fixture("test_slow_tool_state"), arguments = arguments }
    local client = t:client()
    local slow = client:send("tools/call", run)
    if not slow:await("notifications/progress") then
      t:skip("needs test_slow_tool to report progress on its own stream")
    end

    slow:disconnect()
    t:control(client:request("ping"))
    local state = t:control(client:request("tools/call", ask))
    client:notify("notifications/cancelled", { requestId = slow.id })

    local word = values.get(state.result, "content", 1, "text")
    t:check("stream:post:outlives-connection", slow, state)
      :value(word ~= "stopped", "the tool runs on", "its state is", word)
  end,
}
