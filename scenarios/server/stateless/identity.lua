local alike = require("scenarios.lib.alike")
local probes = require("scenarios.lib.probes")

local IDENTITIES = {
  { name = "claude-ai", version = "0.1.0" },
  { name = "Visual Studio Code", version = "1.99.0" },
  { name = "\u{9CE5} / bird", version = "" },
}

return scenario {
  title = "The client gives other names for itself, or none",
  official = { "server-stateless" },
  checks = { "lifecycle:envelope:client-info-optional", "lifecycle:envelope:ignores-identity" },
  run = function(t)
    probes.each(t, function(client, request, control)
      local function as(identity)
        return function()
          return client:request(request.method, request.params, { meta = { [META.client_info] = identity } })
        end
      end

      alike(t:check("lifecycle:envelope:client-info-optional"), control, as(false))
      for _, identity in ipairs(IDENTITIES) do
        alike(t:check("lifecycle:envelope:ignores-identity"), control, as(identity))
      end
    end)
  end,
}
