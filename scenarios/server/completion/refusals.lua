local completions = require("scenarios.lib.completions")
local probes = require("scenarios.lib.probes")

local ERRORS = "completion:request:standard-errors"

return scenario {
  title = "A request for completion names an unknown prompt, lacks a parameter or is malformed",
  since = "2024-11-05",
  checks = { "completion:request:standard-errors", "completion:request:validated" },
  run = function(t)
    local client, calls = completions.try(t)
    local control = values.filter(calls, function(call)
      return call.ok
    end)[1] or t:skip("needs an argument that the server completes")
    local ref, argument = control.sent.params.ref, control.sent.params.argument
    local function complete(params)
      return client:request("completion/complete", params, { deliberate = true })
    end

    local unknown = complete({ ref = { type = "ref/prompt", name = "mcpspar-absent" }, argument = argument })
    t:check(ERRORS, control):refused(unknown, protocol.INVALID_PARAMS)

    for _, params in ipairs({
      { ref = ref },
      { argument = argument },
      { ref = values.merge(ref, { type = "ref/other" }), argument = argument },
      { ref = ref, argument = { name = argument.name, value = { nested = true } } },
    }) do
      local call = complete(params)
      t:check("completion:request:validated", control, call)
        :that(probes.is_refused(call), "a refusal", call:describe())
      if not (params.ref and params.argument) then
        t:check(ERRORS, control):refused(call, protocol.INVALID_PARAMS)
      end
    end
  end,
}
