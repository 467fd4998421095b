local exclusions = require("peers.client.exclusions")
local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local MOST_OF_A_TYPE, MOST_RESOURCES, MOST_TEMPLATES = 3, 12, 6

return scenario {
  title = "Some resources of each media type are read, and some that are made from templates",
  since = "2024-11-05",
  needs = { "resources" },
  run = function(t)
    local client, taken = t:client(), {}
    local function read_if_new(resource)
      local kind = tostring(values.get(resource, "mimeType"))
      taken[kind] = (taken[kind] or 0) + 1
      return taken[kind] <= MOST_OF_A_TYPE and samples.read(resource) or nil
    end

    local resources = walks.follow(client, "resources/list").entries
    samples.request_all(t, client, "resources/read", samples.take(resources, read_if_new, MOST_RESOURCES))
    local templates = walks.follow(client, "resources/templates/list").entries
    for _, params in ipairs(samples.take(templates, samples.expand, MOST_TEMPLATES)) do
      if not exclusions.covers(client.excluded, params.uri) then
        client:obtain("resources/read", params)
      end
    end
  end,
}
