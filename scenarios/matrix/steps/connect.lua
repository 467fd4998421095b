local input = require("scenarios.matrix.steps.input")
local task = require("scenarios.matrix.steps.task")
local values = require("harness.lua.core.values")

---@param step TourStep
---@return ConnectOptions
local function options_of(step)
  local t, for_input = step.t, input.connect_options(step)
  -- Left to itself, a client has to find out that the server has only the older era.
  local falls_back = step:server_has("legacy-only") and t:has("mode-auto") and not step.tour.address.sse
  return values.merge(for_input, {
    mode = falls_back and "auto" or nil,
    capabilities = values.merge(for_input.capabilities, task.capabilities(step)),
    probe_timeout_ms = t:has("probe-timeout") and t.job.startup_ms or nil,
  })
end

---@type TourStepDeclaration
return {
  name = "connect",
  run = function(step)
    local tour = step.tour
    tour.connection = step:note(step.t.subject:begin_connecting(tour.address, options_of(step)))
    local trouble = step:trouble_with(tour.connection:wait(step:allowance()))
    local hello = step:seen("server", "result", "initialize")[1]
    if not trouble and step.is_modern and hello then
      local agreed = values.show(hello.body.protocolVersion)
      return step.fails(("the client fell back to %s, though both speak %s"):format(agreed, step.t.revision))
    end
    return trouble
  end,
}
