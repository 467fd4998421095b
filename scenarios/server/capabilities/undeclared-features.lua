local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local UNLISTED = { ref = { type = "ref/prompt", name = "mcpspar" }, argument = { name = "a", value = "" } }
local ANYWAY = { deliberate = true }

local LISTINGS = {
  { "prompts:capability:declared", "prompts", "prompts/list" },
  { "resources:capability:declared", "resources", "resources/list" },
  { "resources:capability:declared", "resources", "resources/templates/list" },
}

return scenario {
  title = "Prompts, resources and completions are asked for where they are not declared",
  since = "2024-11-05",
  checks = {
    "completion:capability:declared",
    "completion:request:standard-errors",
    "prompts:capability:declared",
    "resources:capability:declared",
  },
  run = function(t)
    local offers = t.capabilities
    local lacks_completions = not offers.completions and protocol.revision(t.revision).completions_capability
    if offers.prompts and offers.resources and not lacks_completions then
      t:not_applicable("the server declares them all")
    end
    local client = t:client()

    for _, listing in ipairs(LISTINGS) do
      local id, capability, method = table.unpack(listing)
      local call = not offers[capability] and client:request(method, {}, ANYWAY)
      if call and call.response then
        t:check(id, call):equal(walks.keys_of(call)[1], nil, "the first entry")
      end
    end

    if lacks_completions then
      local prompts = offers.prompts and walks.follow(client, "prompts/list").entries or {}
      local params = samples.take(prompts, samples.complete_prompt, 1)[1] or UNLISTED
      local call = client:request("completion/complete", params, ANYWAY)

      if call.response then
        t:check("completion:capability:declared", call)
          :equal(values.get(call.result, "completion", "values", 1), nil, "the first value")
      end
    end
  end,
}
