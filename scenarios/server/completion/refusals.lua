local completions = require("scenarios.lib.completions")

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
      client:request("completion/complete", params, { deliberate = true })
    end

    complete({ ref = { type = "ref/prompt", name = "mcpspar-absent" }, argument = argument })

    for _, params in ipairs({
      { ref = ref },
      { argument = argument },
      { ref = values.merge(ref, { type = "ref/other" }), argument = argument },
      { ref = ref, argument = { name = argument.name, value = { nested = true } } },
    }) do
      complete(params)
    end
  end,
}
