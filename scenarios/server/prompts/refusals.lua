local content = require("requirements.lib.content")
local probes = require("scenarios.lib.probes")
local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local ERRORS, VALIDATES = "prompts:get:standard-errors", "prompts:get:validates-arguments"
local MOST_PROMPTS = 3

---@param prompt any
---@return table?
local function with_arguments(prompt)
  local params = samples.get(prompt)
  return params and next(params.arguments) and params or nil
end

---@param t Context
---@param client Client
---@param control Call
local function bend_arguments(t, client, control)
  local params = control.sent.params
  local last = table.remove(values.keys(params.arguments))
  local function get(value)
    local arguments = values.merge(params.arguments)
    arguments[last] = value
    return client:obtain("prompts/get", { name = params.name, arguments = arguments }, { deliberate = true })
  end

  local missing = get(nil)
  local wants_input = missing.ok and not content.is_final(missing)
    or values.get(missing.error, "code") == protocol.MISSING_CAPABILITY
  if not wants_input then
    t:check(ERRORS, control):refused(missing, protocol.INVALID_PARAMS)
  end
  for _, call in ipairs({ missing, get({ nested = true }) }) do
    local is_refused = probes.is_refused(call) or call.ok and not content.is_final(call)
    t:check(VALIDATES, control, call):that(is_refused, "a refusal", call:describe())
  end
end

return scenario {
  title = "A prompt is unknown, lacks an argument, has one of the wrong type, or fails",
  since = "2024-11-05",
  needs = { "prompts" },
  checks = { "prompts:get:standard-errors", "prompts:get:validates-arguments" },
  run = function(t)
    local client = t:client()
    local walk = walks.follow(client, "prompts/list")
    t:control(walk.pages[1])

    local listed = values.get(walk.entries, 1, "name")
    for _, name in ipairs({ "mcpspar-absent", listed and tostring(listed) .. "-mcpspar-absent" }) do
      t:check(ERRORS):refused(client:obtain("prompts/get", { name = name }), protocol.INVALID_PARAMS)
    end
    for _, params in ipairs(samples.take(walk.entries, with_arguments, MOST_PROMPTS)) do
      local control = client:obtain("prompts/get", params)
      if content.is_final(control) then
        bend_arguments(t, client, control)
      end
    end
    if t:has_fixture("test_unrenderable_prompt") then
      local failure = client:obtain("prompts/get", { name = "test_unrenderable_prompt" })
      t:check(ERRORS):refused(failure, protocol.INTERNAL_ERROR)
    end
  end,
}
