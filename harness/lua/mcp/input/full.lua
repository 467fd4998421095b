-- An input request of each kind and its answer, with every member that 2025-11-25 has, and with the values
-- that careless code takes for absent or for out of bounds.
local inputs = require("harness.lua.mcp.inputs")
local values = require("harness.lua.core.values")

local full = {}

local TEXT = "Gr\u{FC}\u{DF}e \u{1F426}"
local TITLED = { { const = "a", title = "One" }, { const = "b", title = "Two" } }

local FIELDS = {
  mail = { type = "string", format = "email", title = "Mail", description = TEXT },
  code = { type = "string", minLength = 2, maxLength = 4 },
  note = { type = "string" },
  count = { type = "integer", minimum = 0, maximum = 9, default = 3 },
  share = { type = "number", minimum = 0.25, maximum = 0.5 },
  is_public = { type = "boolean", default = true },
  plain = { type = "string", enum = { "a", "b" } },
  titled = { type = "string", oneOf = TITLED },
  named = { type = "string", enum = { "a", "b" }, enumNames = { "One", "Two" } },
  several = { type = "array", items = { type = "string", enum = { "a", "b" } }, minItems = 1, maxItems = 2 },
  titled_several = { type = "array", items = { anyOf = TITLED } },
}

local CONTENT = {
  mail = "ada@example.com",
  code = "\u{E9}b",
  note = "",
  count = 0,
  share = 0.5,
  is_public = false,
  plain = "b",
  titled = "b",
  named = "b",
  several = { "b", "a" },
  titled_several = { "b" },
}

full.FORM = inputs.form(FIELDS, { "note", "count", "is_public" })

---Fields that the answer to `FORM` does not fit, each in one way.
full.MISFITS = {
  { code = { type = "string", minLength = 3 } },
  { mail = { type = "string", maxLength = 3 } },
  { count = { type = "integer", minimum = 1 } },
  { share = { type = "number", maximum = 0 } },
  { share = { type = "integer" } },
  { count = { type = "boolean" } },
  { plain = { type = "string", enum = { "a", "B" } } },
  { titled = { type = "string", oneOf = { TITLED[1] } } },
  { several = { type = "array", items = { type = "string", enum = { "b", "c" } } } },
  { several = values.merge(FIELDS.several, { maxItems = 1 }) },
}

local turn = inputs.tool_turn(inputs.TOOL_USES.content)
local results = turn[3].content

---The results come in another order than their uses.
full.TOOL_TURN = { turn[1], turn[2], { role = "user", content = { results[2], results[1] } } }

full.SAMPLE = inputs.sample({
  { role = "user", content = { type = "audio", data = "AAAA", mimeType = "audio/wav" } },
  inputs.says("assistant", TEXT),
  inputs.says("user", " And now?\n"),
}, {
  systemPrompt = TEXT,
  temperature = 0.25,
  stopSequences = { "\n\n", "END" },
  modelPreferences = { hints = { { name = "b" }, { name = "a" } }, costPriority = 0.5 },
  metadata = { trace = "a" },
})

full.SAMPLE_WITH_TOOLS =
  inputs.sample(full.TOOL_TURN, { tools = inputs.TOOLS, toolChoice = { mode = "none" } })

---@type table<string, table>
full.ANSWERS = {
  [inputs.ELICITATION] = { action = "accept", content = CONTENT },
  [inputs.SAMPLING] = values.merge(
    inputs.says("assistant", TEXT),
    { model = "canned", stopReason = "filtered" }
  ),
  [inputs.ROOTS] = { roots = { { uri = "file:///b%20c/%C3%A9", name = TEXT }, { uri = "file:///a" } } },
}

return full
