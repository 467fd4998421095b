-- Listing the server's tools, prompts and resources, and calling the tools.
local builders = require("peers.server.builders")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local SECOND_PAGE = "page=2"

---@class Fixture
---@field is_late? boolean the reference server lists it on a second page

---Only the reference server pages, so that a scenario's client sees all of a scripted server at once.
---@param kind string
---@param member? string
---@return Reply
local function listing(kind, member)
  return function(call)
    local pages, entries, cursor = { json.array(), json.array() }, call.server[kind], call.params.cursor
    for _, key in ipairs(values.keys(entries)) do
      local page = pages[call.server.strict and entries[key].is_late and 2 or 1]
      table.insert(page, values.merge({ name = key }, entries[key].listed))
    end
    local next_cursor = pages[2][1] and SECOND_PAGE
    if cursor == nil or not call.server.strict then
      call:result({ [member or kind] = pages[1], nextCursor = next_cursor })
    elseif cursor == next_cursor then
      call:result({ [member or kind] = pages[2] })
    else
      call:error(protocol.INVALID_PARAMS, { message = "That cursor was never given out" })
    end
  end
end

---@param call ServerCall
local function call_tool(call)
  local tool = call.server.tools[call.params.name]
  if tool then
    tool.serve(call)
  else
    call:error(protocol.INVALID_PARAMS, { message = "There is no tool of that name" })
  end
end

---@type table<string, string>
local CAPABILITY_OF = {
  ["prompts/list"] = "prompts",
  ["prompts/get"] = "prompts",
  ["resources/list"] = "resources",
  ["resources/templates/list"] = "resources",
  ["resources/read"] = "resources",
  ["completion/complete"] = "completions",
}

---@param call ServerCall
local function refuse_undeclared(call)
  local capability, revision = CAPABILITY_OF[call.method], call.message.revision
  local needs_none = capability == "completions" and not protocol.revision(revision).completions_capability
  if capability and not needs_none and not call.server:offers(revision)[capability] then
    call:error(protocol.METHOD_NOT_FOUND)
  end
end

local plain_tool = builders.tool(builders.always(builders.tool_result("plain text")))

---@type Feature
return {
  capabilities = function()
    return { tools = {}, prompts = {}, resources = {} }
  end,
  intercept = refuse_undeclared,
  methods = {
    ["tools/list"] = listing("tools"),
    ["prompts/list"] = listing("prompts"),
    ["resources/list"] = listing("resources"),
    ["resources/templates/list"] = listing("templates", "resourceTemplates"),
    ["tools/call"] = call_tool,
  },
  tools = {
    test_simple_text = plain_tool,
    test_first_page = plain_tool,
    test_last_page = values.merge(plain_tool, { is_late = true }),
  },
}
