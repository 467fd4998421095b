-- Getting prompts, and completing their arguments and those of resource templates.
local blocks = require("peers.blocks")
local builders = require("peers.server.builders")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

---@param prompt Fixture
---@param given any
---@return boolean
local function are_arguments_valid(prompt, given)
  for _, argument in ipairs(get(prompt.listed, "arguments") or {}) do
    local value = get(given, argument.name)
    if type(value) ~= "string" and (argument.required or value ~= nil) then
      return false
    end
  end
  return true
end

---@param call ServerCall
local function get_prompt(call)
  local prompt = call.server.prompts[call.params.name]
  if not prompt then
    call:error(protocol.INVALID_PARAMS, { message = "There is no prompt of that name" })
  elseif not are_arguments_valid(prompt, call.params.arguments) then
    call:error(protocol.INVALID_PARAMS, { message = "An argument is missing, or is not a string" })
  else
    prompt.serve(call)
  end
end

---@param call ServerCall
local function complete(call)
  local ref, argument = values.object(call.params.ref), values.object(call.params.argument)
  local target = ref.type == "ref/prompt" and call.server.prompts[ref.name]
    or ref.type == "ref/resource" and call.server.templates[ref.uri]
  if target and type(argument.name) == "string" and type(argument.value) == "string" then
    call:result({
      completion = { values = json.array({ argument.value .. "1" }), total = 1, hasMore = false },
    })
  else
    call:error(protocol.INVALID_PARAMS, { message = "There is no such argument to complete" })
  end
end

---@param names string[] of its required arguments
---@param render fun(arguments: table<string, string>): table the content of its message
---@return Fixture
local function prompt_of(names, render)
  local arguments = json.array()
  for i, name in ipairs(names) do
    arguments[i] = { name = name, required = true }
  end
  return {
    listed = { arguments = arguments[1] and arguments },
    serve = function(call)
      call:result({ messages = { { role = "user", content = render(call.params.arguments) } } })
    end,
  }
end

---@type Feature
return {
  capabilities = function(revision)
    return { completions = protocol.revision(revision).completions_capability and {} or nil }
  end,
  methods = { ["prompts/get"] = get_prompt, ["completion/complete"] = complete },
  prompts = {
    test_simple_prompt = { serve = builders.always(builders.prompt_result("plain prompt")) },
    test_prompt_with_arguments = prompt_of({ "arg1", "arg2" }, function(arguments)
      return { type = "text", text = arguments.arg1 .. " and " .. arguments.arg2 }
    end),
    test_prompt_with_embedded_resource = prompt_of({ "resourceUri" }, function(arguments)
      local resource = { uri = arguments.resourceUri, mimeType = "text/plain", text = "embedded text" }
      return { type = "resource", resource = resource }
    end),
    test_prompt_with_image = prompt_of({}, function()
      return blocks.OF.image
    end),
    test_unrenderable_prompt = {
      is_late = true,
      serve = function(call)
        call:error(protocol.INTERNAL_ERROR, { message = "This prompt always fails" })
      end,
    },
  },
}
