local answering = require("scenarios.lib.answering")

-- The rules judge the request and the notice of its completion. The URL is not fetched.
return scenario {
  title = "A fixture asks for a visit to a URL, and the user consents",
  since = "2025-11-25",
  run = function(t)
    local params = answering.params(t, "test_elicitation_url")
    local call, asked = answering.call(answering.client(t), params)

    if values.get(asked[1], "params", "mode") ~= "url" then
      t:skip(("needs %s to elicit in URL mode, and it gave %s"):format(params.name, call:describe()))
    end
  end,
}
