-- Servers that give prompts in the wrong way.
local builders = require("peers.server.builders")
local fault = require("peers.reference.faults.fault")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")

local LIST, GET = "prompts/list", "prompts/get"
local SAMPLE, REFUSALS = "server/prompts/sample", "server/prompts/refusals"
local UNDECLARED = "server/capabilities/undeclared-features"

local function blocks(kind, edit)
  return serving.each_entry(GET, "messages", function(message)
    if message.content.type == kind then
      edit(message.content)
    end
  end)
end

return {
  fault(
    "prompts:capability:declared",
    "serves prompts without saying so",
    UNDECLARED,
    serving.hiding("prompts")
  ),
  fault(
    "prompts:list:answered",
    "declares prompts and cannot list them",
    "server/prompts/list",
    serving.without_method(LIST)
  ),
  fault(
    "prompts:list:same-for-all",
    "has a prompt for each connection",
    "server/prompts/same-for-all",
    serving.extra_entry(LIST, "prompts", serving.birth_of)
  ),
  fault(
    "prompts:get:gives-messages",
    "speaks as the system",
    SAMPLE,
    serving.each_entry(GET, "messages", function(message)
      message.role = "system"
    end)
  ),
  fault(
    "prompts:get:gives-messages",
    "does not fill in the arguments",
    "server/prompts/get/with-arguments",
    blocks("text", function(block)
      block.text = "{arg1} and {arg2}"
    end)
  ),
  fault(
    "prompts:content:media-encoded",
    "gives an image in the URL alphabet",
    SAMPLE,
    blocks("image", function(block)
      block.data = "-_-_" .. block.data
    end)
  ),
  fault(
    "prompts:content:media-encoded",
    "gives audio with an extension for its type",
    SAMPLE,
    blocks("image", function(block)
      block.type, block.mimeType = "audio", "wav"
    end)
  ),
  fault(
    "prompts:content:embedded-complete",
    "embeds a resource by a file name",
    SAMPLE,
    blocks("resource", function(block)
      block.resource.uri = "notes.txt"
    end)
  ),
  fault(
    "prompts:content:embedded-complete",
    "embeds text as a blob",
    SAMPLE,
    blocks("resource", function(block)
      block.resource.blob, block.resource.text = block.resource.text, nil
    end)
  ),
  fault(
    "prompts:content:embedded-media-type",
    "embeds a resource without its type",
    SAMPLE,
    blocks("resource", function(block)
      block.resource.mimeType = nil
    end)
  ),
  fault(
    "prompts:get:standard-errors",
    "takes a bad request for its own failure",
    REFUSALS,
    serving.recoding(GET, protocol.INVALID_PARAMS, protocol.INTERNAL_ERROR)
  ),
  fault(
    "prompts:get:standard-errors",
    "takes its own failure for a bad request",
    REFUSALS,
    serving.recoding(GET, protocol.INTERNAL_ERROR, protocol.INVALID_PARAMS)
  ),
  fault(
    "prompts:get:validates-arguments",
    "makes a prompt whatever its arguments",
    REFUSALS,
    serving.never_refusing(GET, builders.prompt_result("undefined"), function(params)
      return params.arguments
    end)
  ),
  fault(
    "prompts:get:validates-arguments",
    "crashes at an argument that is no string",
    REFUSALS,
    serving.method(GET, function(usual, call)
      if call.message.raw:find('"nested"') then
        os.exit(70)
      end
      usual(call)
    end)
  ),
  {
    name = "refuses made-up arguments",
    scenario = { SAMPLE, REFUSALS },
    transport = "stdio",
    apply = serving.method(GET, function(usual, call)
      if next(values.object(call.params.arguments)) then
        call:error(protocol.INVALID_PARAMS)
      else
        usual(call)
      end
    end),
  },
  {
    name = "asks again for a prompt that lacks an argument",
    scenario = REFUSALS,
    transport = "stdio",
    revision = protocol.MODERN,
    apply = serving.never_refusing(
      GET,
      { resultType = "input_required", requestState = "again" },
      function(params)
        return params.arguments
      end
    ),
  },
  fault(
    "prompts:get:as-listed",
    "does not say which arguments it requires",
    SAMPLE,
    serving.each_entry(LIST, "prompts", function(prompt)
      for _, argument in ipairs(prompt.arguments or {}) do
        argument.required = nil
      end
    end)
  ),
  fault(
    "prompts:get:validates-arguments",
    "looks only for its last argument",
    REFUSALS,
    serving.never_refusing(GET, builders.prompt_result("undefined"), function(params)
      return type(values.get(params.arguments, "arg2")) == "string"
    end)
  ),
  fault(
    "message:members:reads-any-form",
    "fills a placeholder that is in an argument",
    "server/variety/arguments",
    blocks("text", function(block)
      block.text = block.text:gsub("{arg2}", "second")
    end)
  ),
}
