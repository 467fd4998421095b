local answering = require("scenarios.lib.answering")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")
local support = require("harness.lua.mcp.input.support")

-- The rules judge what is asked; the scenario has only to tempt the server.
return scenario {
  title = "Fixtures want input of a kind or in a mode that the client did not declare",
  through = "2025-11-25",
  checks = { "message:members:reads-any-form" },
  cases = {
    nothing = { capabilities = {} },
    ["the-least"] = {
      capabilities = { elicitation = {}, sampling = {} },
      revision = "2025-11-25",
      near = { elicitation = { form = {} }, sampling = { context = {} } },
    },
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
    -- A server may go by the capabilities of its latest session.
    if client.session_id and further.is_due(t) then
      t:client({ capabilities = inputs.capabilities(t.revision) })
    end

    for _, name in ipairs(names) do
      local params = answering.params(t, name)
      local call, asked = answering.call(client, params)
      if name == "test_elicitation" and not asked[1] and support.has_mode(case.capabilities, "form") then
        answering.check_other_declaration(t, call, params, { elicitation = { form = {} } })
      end
    end
    -- A server may test only that a capability has some member.
    if case.near and further.is_due(t) then
      client = answering.client(t, case.near)
      for _, name in ipairs({ "test_elicitation_url", "test_sampling_tools" }) do
        if t:has_fixture(name) then
          answering.call(client, answering.params(t, name))
        end
      end
    end
  end,
}
