local answering = require("scenarios.lib.answering")
local input_messages = require("requirements.lib.input_messages")

-- The rules judge the request and the notice of its completion. The URL is not fetched.
return scenario {
  title = "A fixture asks for a visit to a URL, and the user consents",
  since = "2025-11-25",
  checks = { "input:request:completes-call", "mrtr:round:completes" },
  run = function(t)
    local params = answering.params(t, "test_elicitation_url")
    local call, asked = answering.call(answering.client(t), params)

    if values.get(asked[1], "params", "mode") ~= "url" then
      t:skip(("needs %s to elicit in URL mode, and it gave %s"):format(params.name, call:describe()))
    end
    -- Nobody has been to the URL, so the fixture may ask again.
    if t:catalogue_has(3) and not input_messages.asks(call.result) then
      local id = protocol.is_modern(t.revision) and "mrtr:round:completes" or "input:request:completes-call"
      answering.completes(t:check(id), call)
    end
  end,
}
