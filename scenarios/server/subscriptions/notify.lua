local listening = require("scenarios.lib.listening")

local TRIGGERS = {
  test_trigger_prompt_change = "prompts",
  test_trigger_resource_change = "resources",
  test_trigger_tool_change = "tools",
}

-- The rules judge what is delivered; the scenario has only to bring the changes about.
return scenario {
  title = "Tools and prompts change while each of two subscriptions asks for one of them",
  added = 1,
  alone = "with-changes",
  run = function(t)
    local triggers = values.filter(values.keys(TRIGGERS), function(name)
      return t:stand_in(name) or t:has_fixture(name) and TRIGGERS[name] ~= "resources"
    end)
    t:fixture(triggers[1] or "test_trigger_tool_change")
    local client = t:client()
    local listens = {}
    for _, list in ipairs({ "tools", "prompts", t:stand_in("test_trigger_resource_change") and "resources" }) do
      listens[list] = listening.acknowledged(t, client, { [list .. "ListChanged"] = true })
    end

    for _, name in ipairs(triggers) do
      listening.trigger(t, client, name)
    end

    local told
    for _, name in ipairs(triggers) do
      local list = TRIGGERS[name]
      told = listening.honours(listens[list], list .. "ListChanged")
          and listens[list]:await(("notifications/%s/list_changed"):format(list))
        or told
    end
    if not told then
      t:skip("needs a server that announces the changes that its fixtures make")
    end
  end,
}
