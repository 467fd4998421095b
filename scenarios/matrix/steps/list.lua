local values = require("harness.lua.core.values")

---@param step TourStep
---@param kind string
---@return TourStepEnding?
local function list(step, kind)
  local outcome = step:request(kind .. "/list")
  local page = step:seen("server", "result", kind .. "/list")[1]
  local is_lost = values.get(page, "body", kind, 1) and not values.get(outcome.result, kind, 1)
  return step:trouble_with(outcome)
    or is_lost and step.fails(("the application got none of the %s that were listed"):format(kind))
    or nil
end

---@type TourStepDeclaration
return {
  name = "list",
  run = function(step)
    ---@type TourStepEnding?
    local ending = step.lacks("the server declares no tools, prompts or resources")
    for _, kind in ipairs({ "tools", "prompts", "resources" }) do
      if step:server_has(kind) then
        local trouble = list(step, kind)
        if trouble and trouble.verdict == "fail" then
          return trouble
        end
        ending = ending and trouble
      end
    end
    return ending
  end,
}
