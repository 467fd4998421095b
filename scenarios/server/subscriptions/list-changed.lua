local further = require("scenarios.lib.further")
local listening = require("scenarios.lib.listening")

local UNPROMISED_MS = 200

---@param list string
---@param id string
---@return table case
local function of(list, id)
  local fixture = listening.fixture_for(list)
  return { list = list, id = id, fixture = fixture, needs = { list .. ".listChanged" } }
end

return scenario {
  title = "A list changes twice while the client listens",
  since = "2024-11-05",
  checks = {
    "subscriptions:changes:prompts-announced",
    "subscriptions:changes:resources-announced",
    "subscriptions:changes:tools-announced",
  },
  cases = {
    tools = of("tools", "subscriptions:changes:tools-announced"),
    prompts = of("prompts", "subscriptions:changes:prompts-announced"),
    resources = of("resources", "subscriptions:changes:resources-announced"),
  },
  alone = "with-changes",
  run = function(t, case)
    t:fixture(case.fixture)
    local client, method = t:client(), ("notifications/%s/list_changed"):format(case.list)
    local is_modern = protocol.is_modern(t.revision)
    local listen = is_modern and listening.acknowledged(t, client, { [case.list .. "ListChanged"] = true })
      or nil
    local is_due = is_modern or client:open_stream() and listening.reaches_session(t, case.fixture)

    local trigger = listening.trigger(t, client, case.fixture)
    local told = client:await(method, 1, not is_due and t:scaled(UNPROMISED_MS) or nil)

    if not (told or is_due) then
      t:skip(("needs %s to announce a change in a legacy session"):format(case.fixture))
    end
    t:check(case.id, trigger, listen, told):that(told, method, "no such notification")
    if told and is_due and further.is_due(t) and not trigger.stand_in then
      local before = #listening.heard(client, method)
      local again = listening.trigger(t, client, case.fixture)
      t:check(case.id, told, again)
        :that(client:await(method, before + 1), method .. " for a second change too", "none")
    end
  end,
}
