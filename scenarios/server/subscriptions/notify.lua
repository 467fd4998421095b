local listening = require("scenarios.lib.listening")

-- The rules judge what is delivered; the scenario has only to bring the changes about.
return scenario {
  title = "Tools and prompts change while each of two subscriptions asks for one of them",
  added = 1,
  run = function(t)
    local triggers = { t:fixture("test_trigger_prompt_change"), t:fixture("test_trigger_tool_change") }
    local client = t:client()
    local tools = listening.acknowledged(t, client, { toolsListChanged = true })
    local prompts = listening.acknowledged(t, client, { promptsListChanged = true })

    for _, name in ipairs(triggers) do
      t:control(client:request("tools/call", { name = name, arguments = {} }))
    end

    local told = listening.honours(tools, "toolsListChanged")
      and tools:await("notifications/tools/list_changed")
    if listening.honours(prompts, "promptsListChanged") then
      told = prompts:await("notifications/prompts/list_changed") or told
    end
    if not told then
      t:skip("needs a server that announces the changes that its fixtures make")
    end
  end,
}
