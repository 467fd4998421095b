-- The cases that show by which dialect a subject applies a schema, for either side.
local further = require("scenarios.lib.further")
local json = require("native.json")
local try_keywords = require("scenarios.lib.keywords")
local validation = require("scenarios.lib.validation")
local values = require("harness.lua.core.values")

local around, expect = validation.around, validation.expect

local NUMBER = { type = "number" }
local UNKNOWN = "urn:example:mcpspar:unknown"

---Each has a schema, a value that fits it, and one that does not. Draft 7 gets one of the two wrong.
local ONLY_IN_2020_12 = {
  { "prefixItems", { type = "array", prefixItems = { NUMBER }, items = false }, { 1 }, { "one" } },
  {
    "dependentRequired",
    { type = "object", dependentRequired = { a = { "b" } } },
    { a = 1, b = 2 },
    { a = 1 },
  },
  {
    "unevaluatedProperties",
    { type = "object", allOf = { { properties = { a = NUMBER } } }, unevaluatedProperties = false },
    { a = 1 },
    { a = 1, b = 2 },
  },
}
local BESIDE_REF = {
  "a keyword beside $ref",
  { ["$ref"] = "#/properties/it/$defs/number", minimum = 1, ["$defs"] = { number = NUMBER } },
  1,
  0,
}

---@param t Context
---@param named? string
---@param keywords table[]
---@return Validate? validate nil if the subject failed
local function applies_2020_12(t, named, keywords)
  local validate, has_failed = validation.in_use(t), false
  for _, keyword in ipairs(keywords) do
    local name, member, good, bad = table.unpack(keyword)
    local source = around(member, { ["$schema"] = named })
    local accepted, refused = validate(source, { it = good }), validate(source, { it = bad })
    local check = t:check("schema:dialect:default-2020-12", accepted.outcome)
    expect(check, accepted, true, ("%s, which fits %s,"):format(values.show(good), name))
    expect(check, refused, false, ("%s, which breaks %s,"):format(values.show(bad), name))
    has_failed = has_failed or check.broken == true
  end
  return not has_failed and validate or nil
end

---@param t Context
---@param ruling Validated
---@param named string
local function says_unsupported(t, ruling, named)
  local outcome = ruling.outcome
  if ruling.is_refused and outcome.hides_result then
    t:skip("needs a driver that shows the error which the application got")
  end
  local check = t:check("schema:dialect:unsupported-is-error", outcome)
  expect(check, ruling, false, "a value under the dialect " .. named)
  if ruling.is_refused and not ruling.is_left_out then
    local said = json.encode(outcome.error or outcome.result)
    local mentions = values.filter({ "dialect", "draft", "$schema", named }, function(word)
      return said:lower():find(word, 1, true)
    end)
    check:that(mentions[1], "an error that names the dialect as the cause", validation.words(ruling))
  end
end

---@param t Context
local function applies_draft_7(t)
  local validate, named = validation.in_use(t), "http://json-schema.org/draft-07/schema#"
  local source = around(
    { type = "object", dependencies = { old = { "b" } }, dependentRequired = { new = { "b" } } },
    { ["$schema"] = named }
  )
  local plain = validate(source, { it = { b = 1 } })
  if not plain.is_accepted then
    says_unsupported(t, plain, named)
    return
  end
  local ignored, applied = validate(source, { it = { new = 1 } }), validate(source, { it = { old = 1 } })
  local check = t:check("schema:dialect:declared-applies", plain.outcome)
  expect(check, ignored, true, "what breaks only dependentRequired, which draft 7 lacks,")
  expect(check, applied, false, "what breaks draft 7's dependencies")
end

return {
  ["unnamed"] = {
    run = function(t)
      local validate = applies_2020_12(t, nil, values.join(ONLY_IN_2020_12, further.cases(t, { BESIDE_REF })))
      if validate and further.is_due(t) then
        try_keywords(t, validate)
      end
    end,
  },
  ["2020-12"] = {
    run = function(t)
      applies_2020_12(t, "https://json-schema.org/draft/2020-12/schema", { ONLY_IN_2020_12[1] })
    end,
  },
  ["draft-07"] = { run = applies_draft_7 },
  ["unknown"] = {
    run = function(t)
      local validate = validation.in_use(t)
      says_unsupported(t, validate(around(NUMBER, { ["$schema"] = UNKNOWN }), { it = 1 }), UNKNOWN)
    end,
  },
}
