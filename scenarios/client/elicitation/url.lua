local asking = require("scenarios.lib.asking")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")
local mrtr = require("scenarios.lib.mrtr")

return scenario {
  title = "The server asks for a visit to a URL, and the user does not consent",
  since = "2025-11-25",
  needs = { "elicitation-url" },
  checks = { "elicitation:capability:supports-a-mode", "elicitation:url:not-fetched" },
  cases = { decline = { action = "decline" }, cancel = { action = "cancel" } },
  run = function(t, case)
    local refusal = { action = case.action }
    local interview = asking.connect(t, { elicitation = { url = {} } }, { [inputs.ELICITATION] = refusal })
    local visit, fetches = asking.visit(t)

    local answer = interview:ask(visit)
    if not answer.call.modern then
      -- In 2026-07-28 a refusal need not be passed on at all.
      t:check("elicitation:capability:supports-a-mode"):received(answer, refusal)
      local data = { elicitations = { values.merge(visit.params, { elicitationId = "visit-2" }) } }
      interview.server:once("tools/call", rpc.error(inputs.URL_REQUIRED, { data = data }))
      interview:call()
    end
    -- A further call gives a fetch the time to show. A program that has stopped needs none.
    local later = interview.connection:try("tools/call", mrtr.PARAMS["tools/call"])
    if not t.served then
      t:control(later)
    end

    local fetch = fetches[1] and fetches[1].client
    if fetch and t.served and values.get(answer.result, "action") == "accept" then
      t:skip("needs a user who does not consent")
    end
    t:check("elicitation:url:not-fetched", answer):that(
      not fetch,
      "no request to " .. visit.params.url,
      fetch and values.clip(fetch.verb .. " " .. fetch.target)
    )

    -- Where a refusal need not be passed on, only consent shows that the mode works.
    if case.action == "decline" and answer.call.modern and further.is_due(t) then
      local consent = { action = "accept" }
      interview = asking.connect(t, { elicitation = { url = {} } }, { [inputs.ELICITATION] = consent })
      t:check("elicitation:capability:supports-a-mode"):received(interview:ask(visit), consent)
    end
  end,
}
