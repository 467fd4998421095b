local calls = require("scenarios.lib.calls")

local KEYWORDS = { "$schema", "$defs", "additionalProperties" }

-- The fixture gained these with the revision that opened tool schemas to every keyword.
local MODERN_KEYWORDS = { "allOf", "if", "then", "else" }

return scenario {
  title = "A tool that was defined with the keywords of 2020-12 is listed with them",
  since = "2025-11-25",
  needs = { "tools" },
  official = { "json-schema-2020-12" },
  checks = { "schema:definition:preserved" },
  run = function(t)
    local name = t:fixture("json_schema_2020_12_tool")
    local source = values.get(calls.find(t:client():list("tools/list", "tools"), name), "inputSchema")

    local check = t:check("schema:definition:preserved")
    for _, keywords in ipairs({ KEYWORDS, protocol.is_modern(t.revision) and MODERN_KEYWORDS or nil }) do
      for _, keyword in ipairs(keywords) do
        check:value(
          values.get(source, keyword) ~= nil,
          keyword .. " in the inputSchema",
          "inputSchema",
          source
        )
      end
    end
  end,
}
