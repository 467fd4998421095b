local answering = require("scenarios.lib.answering")
local inputs = require("harness.lua.mcp.inputs")
local listening = require("scenarios.lib.listening")

local UNPROMISED_MS = 200

return scenario {
  title = "One client completes an elicitation in URL mode while another has its stream open",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  checks = { "elicitation:complete:initiator-only" },
  run = function(t)
    local params = answering.params(t, "test_elicitation_url")
    local client, bystander = answering.client(t), answering.client(t)
    if not (bystander.session_id and bystander:open_stream()) then
      t:not_applicable("without sessions and a GET stream, the server has no way to another client")
    end

    local is_optional = answering.control(t, client, params).stand_in
    if not client:await(inputs.COMPLETED, 1, is_optional and t:scaled(UNPROMISED_MS) or nil) then
      t:skip("needs the fixture to send a notice of completion")
    end
    listening.flush(t, bystander)

    local stray = listening.heard(bystander, inputs.COMPLETED)[1]
    t:check("elicitation:complete:initiator-only", stray)
      :that(not stray, "no notice for the other client", "it got one")
  end,
}
