local alike = require("scenarios.lib.alike")
local probes = require("scenarios.lib.probes")

local UNKNOWN = { extensions = { ["com.example/unheard-of"] = { level = 2 } } }

return scenario {
  title = "The client has an extension that the server lacks, and lacks those that the server has",
  checks = { "lifecycle:extensions:ignores-unknown", "lifecycle:extensions:one-sided" },
  run = function(t)
    local has_extensions = next(values.object(t.capabilities.extensions)) ~= nil

    probes.each(t, function(client, request, control)
      local call
      alike(t:check("lifecycle:extensions:ignores-unknown"), control, function()
        call =
          client:request(request.method, request.params, { meta = { [META.client_capabilities] = UNKNOWN } })
        return call
      end)
      -- A client that has some extension must not be taken to have the server's.
      if has_extensions then
        local result_type = values.get(call.result, "resultType")
        t:check("lifecycle:extensions:one-sided", control, call):value(
          call.error or result_type == "complete" or result_type == "input_required",
          "a result of the core protocol, or an error",
          "resultType",
          result_type
        )
      end
    end)
  end,
}
