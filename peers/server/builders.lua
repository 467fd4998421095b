-- Parts for making the scripted server's tools, prompts and resources.
local builders = {}

---@param text string
---@return table
function builders.tool_result(text)
  return { content = { { type = "text", text = text } } }
end

---@param text string
---@return table
function builders.tool_failure(text)
  return { content = { { type = "text", text = text } }, isError = true }
end

---@param text string
---@return table
function builders.prompt_result(text)
  return { messages = { { role = "user", content = { type = "text", text = text } } } }
end

---@param result table
---@return Reply
function builders.always(result)
  return function(call)
    call:result(result)
  end
end

---@param serve Reply
---@param listed? table by default, a schema that takes anything
---@return Fixture
function builders.tool(serve, listed)
  return { listed = listed or { inputSchema = { type = "object" } }, serve = serve }
end

return builders
