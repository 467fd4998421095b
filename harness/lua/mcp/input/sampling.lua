-- What can be wrong with the messages of a sampling request or result. Each function gives words for
-- the first such thing, or nil.
local json = require("native.json")
local values = require("harness.lua.core.values")

local get = values.get

local sampling = {}

---The members that each type of content has, and their JSON types.
local MEMBERS = {
  text = { text = "string" },
  image = { data = "string", mimeType = "string" },
  audio = { data = "string", mimeType = "string" },
  tool_use = { id = "string", name = "string", input = "object" },
  tool_result = { toolUseId = "string", content = "array" },
}

---@param message any
---@param block_type? string by default, any
---@return any[] blocks
function sampling.blocks(message, block_type)
  local content = get(message, "content")
  return values.filter(json.type(content) == "array" and content or { content }, function(block)
    return not block_type or get(block, "type") == block_type
  end)
end

---@param message any
---@return string?
function sampling.malformed(message)
  local role, content = get(message, "role"), get(message, "content")
  if role ~= "user" and role ~= "assistant" then
    return "role " .. values.show(role)
  elseif not values.is_object(content) and json.type(content) ~= "array" then
    return "content " .. values.show(content)
  end
  for _, block in ipairs(sampling.blocks(message)) do
    for member, member_type in pairs(MEMBERS[get(block, "type")] or { type = "unknown" }) do
      if json.type(get(block, member)) ~= member_type then
        return "the content " .. values.show(block)
      end
    end
  end
end

---@param messages any[]
---@return string?
function sampling.mixed(messages)
  for i, message in ipairs(messages) do
    local results = #sampling.blocks(message, "tool_result")
    if results > 0 and results < #sampling.blocks(message) then
      return ("messages[%d] has other content beside its tool results"):format(i - 1)
    end
  end
end

---@param message any
---@param block_type string
---@param member string
---@return any[]
local function ids_of(message, block_type, member)
  local ids = json.array()
  for i, block in ipairs(sampling.blocks(message, block_type)) do
    ids[i] = block[member] or json.null
  end
  return ids
end

---@param messages any[]
---@return string?
function sampling.unbalanced(messages)
  -- The step past the end finds tool uses that nothing follows.
  for i = 1, #messages + 1 do
    local uses = ids_of(messages[i - 1], "tool_use", "id")
    local results = ids_of(messages[i], "tool_result", "toolUseId")
    for _, id in ipairs(uses) do
      if not values.has(results, id) or messages[i].role ~= "user" then
        return ("no user message with the result of %s comes next after messages[%d]"):format(
          values.show(id),
          i - 2
        )
      end
    end
    for _, id in ipairs(results) do
      if not values.has(uses, id) then
        return ("messages[%d] has a result for %s, which was not just used"):format(i - 1, values.show(id))
      end
    end
  end
end

return sampling
