local validation = require("scenarios.lib.validation")

local SOURCE = validation.around({ type = "array", items = { type = "integer", maximum = 10 } })

local BREACHES = {
  { "a member of the wrong type", { it = "many" } },
  { "a missing member", { other = 1 } },
  { "an item just over its maximum", { it = { 1, 11 } } },
  { "a result without structuredContent", nil },
}

return scenario {
  title = "A tool's results do not fit its outputSchema",
  since = "2025-06-18",
  checks = { "tools:result:validated" },
  run = function(t)
    local validate = validation.of(t)
    validation.control(t, validate, SOURCE, { it = { 1, 10 } })

    for _, breach in ipairs(BREACHES) do
      local ruling = validate(SOURCE, breach[2])
      validation.expect(t:check("tools:result:validated", ruling.outcome), ruling, false, breach[1])
    end
  end,
}
