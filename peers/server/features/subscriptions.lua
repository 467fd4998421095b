-- Telling clients of changes.
local kit = require("peers.server.kit")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

---@param notification string
---@return Fixture
local function announcing(notification)
  return kit.tool(function(call)
    call.server:publish(notification)
    call:result(kit.tool_result("announced"))
  end)
end

---@param call ServerCall
local function listen(call)
  local capabilities = call.server:offers(call.message.revision)
  call.honoured = {}
  for _, kind in ipairs({ "tools", "prompts", "resources" }) do
    local member = kind .. "ListChanged"
    local is_offered = values.get(capabilities, kind, "listChanged")
    call.honoured[member] = is_offered and values.get(call.params, "notifications", member) == true or nil
  end
  call.server.subscriptions = values.filter(call.server.subscriptions, call.is_open)
  table.insert(call.server.subscriptions, call)
  call:notify(protocol.ACKNOWLEDGED, { notifications = call.honoured })
end

---@type Feature
return {
  capabilities = function()
    local changing = { listChanged = true }
    return { tools = changing, prompts = changing, resources = changing }
  end,
  modern = { ["subscriptions/listen"] = listen },
  tools = {
    test_trigger_tool_change = announcing("notifications/tools/list_changed"),
    test_trigger_prompt_change = announcing("notifications/prompts/list_changed"),
  },
}
