local answering = require("scenarios.lib.answering")

-- The rules judge what is asked; the scenario has only to tempt the server.
return scenario {
  title = "Fixtures want input of a kind or in a mode that the client did not declare",
  through = "2025-11-25",
  cases = {
    nothing = { capabilities = {} },
    ["the-least"] = { capabilities = { elicitation = {}, sampling = {} }, revision = "2025-11-25" },
    ["url-alone"] = { capabilities = { elicitation = { url = {} } }, revision = "2025-11-25" },
  },
  run = function(t, case)
    if (case.revision or t.revision) ~= t.revision then
      t:not_applicable("this revision has neither modes nor tools in sampling")
    end
    local names = values.filter({
      "test_elicitation",
      "test_elicitation_url",
      "test_sampling",
      "test_sampling_tools",
      answering.fixture(t, "roots"),
    }, function(name)
      return t:has_fixture(name)
    end)
    t:fixture(names[1] or "test_sampling")
    local client = answering.client(t, case.capabilities)

    for _, name in ipairs(names) do
      answering.call(client, answering.params(t, name))
    end
  end,
}
