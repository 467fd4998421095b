local calls = require("scenarios.lib.calls")
local further = require("scenarios.lib.further")
local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local AS_LISTED, MOST_PROMPTS = "prompts:get:as-listed", 12

---A prompt whose arguments are all optional is got without `arguments`.
---@param prompt any
local function least_of(prompt)
  local params = samples.get(prompt)
  local has_only_optional = params and not next(params.arguments) and samples.arguments(prompt)[1]
  return has_only_optional and { name = prompt.name } or params
end

---@param t Context
---@param client Client
---@param prompt any
---@param got Call
local function check_as_listed(t, client, prompt, got)
  local least, full = got.sent.params, assert(samples.get(prompt, true))
  if got.ok then
    t:check(AS_LISTED):succeeded(got)
    if further.is_due(t) and not values.same(full.arguments, least.arguments or {}) then
      -- The rules see what the optional arguments add.
      client:obtain("prompts/get", full)
    end
  elseif got.error and not values.same(full.arguments, least.arguments) then
    local control = client:obtain("prompts/get", full)
    if control.ok then
      t:check(AS_LISTED, control)
        :succeeded(
          client:obtain("prompts/get", least_of(prompt)),
          "getting it without its optional arguments"
        )
    end
  end
end

return scenario {
  title = "The first prompts are got, with their arguments made up",
  since = "2024-11-05",
  needs = { "prompts" },
  checks = { AS_LISTED },
  run = function(t)
    local client, goes_further = t:client(), t:catalogue_has(3)
    local prompts = walks.follow(client, "prompts/list").entries
    local all = samples.take(prompts, goes_further and least_of or samples.get, MOST_PROMPTS)
    for _, got in ipairs(samples.request_all(t, client, "prompts/get", all)) do
      if goes_further then
        check_as_listed(t, client, calls.find(prompts, got.sent.params.name), got)
      end
    end
  end,
}
