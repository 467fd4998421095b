local content = require("requirements.lib.content")
local further = require("scenarios.lib.further")
local probes = require("scenarios.lib.probes")
local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local MOST_PROMPTS = 3

---@param prompt any
---@return table?
local function with_arguments(prompt)
  local params = samples.get(prompt)
  return params and next(params.arguments) and params or nil
end

---@param client Client
---@param control Call
---@param goes_further boolean
local function bend_arguments(client, control, goes_further)
  local params = control.sent.params
  local names = values.keys(params.arguments)
  local function get(arguments)
    client:obtain("prompts/get", { name = params.name, arguments = arguments }, { deliberate = true })
  end
  local function with(name, value, others)
    local arguments = values.merge(params.arguments, others)
    arguments[name] = value
    return arguments
  end
  get(with(names[#names], nil))
  get(with(names[#names], { nested = true }))
  if goes_further and names[2] then
    -- A server that only counts its arguments finds enough.
    get(with(names[1], nil, { mcpspar = "1" }))
  end
  if goes_further then
    get(nil)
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
      client:obtain("prompts/get", { name = name })
    end
    if t:catalogue_has(3) and probes.is_unused(client, walk.keys, probes.INHERITED_NAME) then
      client:obtain("prompts/get", { name = probes.INHERITED_NAME })
    end
    for _, params in ipairs(samples.take(walk.entries, with_arguments, MOST_PROMPTS)) do
      local control = client:obtain("prompts/get", params)
      if content.is_final(control) then
        bend_arguments(client, control, further.is_due(t))
      end
    end
    if t:has_fixture("test_unrenderable_prompt") then
      local failure = client:obtain("prompts/get", { name = "test_unrenderable_prompt" })
      t:check("prompts:get:standard-errors"):refused(failure, protocol.INTERNAL_ERROR)
    end
  end,
}
