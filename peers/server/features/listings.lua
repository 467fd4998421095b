-- Listing and using the server's tools, prompts and resources.
local json = require("native.json")
local kit = require("peers.server.kit")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

local STATIC_TEXT = "test://static-text"

---@param kind string
---@return Reply
local function using(kind)
  return function(call)
    local entry = call.server[kind][call.params[protocol.NAMED_BY[call.method]]]
    if entry then
      entry.serve(call)
    else
      call:error(protocol.INVALID_PARAMS, { message = "There is nothing of that name" })
    end
  end
end

---@param kind string
---@param member? string
---@return Reply
local function listing(kind, member)
  return function(call)
    local listed, entries = json.array(), call.server[kind]
    for i, key in ipairs(values.keys(entries)) do
      listed[i] = values.merge({ name = key }, entries[key].listed)
    end
    call:result({ [member or kind] = listed })
  end
end

---@type Feature
return {
  capabilities = function(revision)
    return { tools = {}, prompts = {}, resources = {}, completions = revision >= "2025-03-26" and {} or nil }
  end,
  methods = {
    ["tools/list"] = listing("tools"),
    ["prompts/list"] = listing("prompts"),
    ["resources/list"] = listing("resources"),
    ["resources/templates/list"] = listing("templates", "resourceTemplates"),
    ["tools/call"] = using("tools"),
    ["prompts/get"] = using("prompts"),
    ["resources/read"] = using("resources"),
    ["completion/complete"] = kit.always({ completion = { values = json.array() } }),
  },
  tools = { test_simple_text = kit.tool(kit.always(kit.tool_result("plain text"))) },
  prompts = {
    test_simple_prompt = { serve = kit.always(kit.prompt_result("plain prompt")) },
    test_prompt_with_arguments = {
      listed = { arguments = { { name = "arg1", required = true }, { name = "arg2", required = true } } },
      serve = kit.always(kit.prompt_result("prompt with arguments")),
    },
  },
  resources = {
    [STATIC_TEXT] = {
      listed = { name = "static-text", uri = STATIC_TEXT },
      serve = kit.always({
        contents = { { uri = STATIC_TEXT, mimeType = "text/plain", text = "static text" } },
      }),
    },
  },
}
