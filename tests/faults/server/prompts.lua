-- Servers that give prompts, or complete their arguments, in the wrong way.
local edits = require("tests.faults.edits")
local json = require("native.json")
local kit = require("peers.server.kit")
local protocol = require("peers.protocol")
local serving = require("tests.faults.serving")
local values = require("harness.runtime.values")

local LIST, GET, COMPLETE = "prompts/list", "prompts/get", "completion/complete"
local SAMPLE, REFUSALS = "server/prompts/sample", "server/prompts/refusals"
local UNDECLARED = "server/capabilities/undeclared-features"
local NO_VALUES = { completion = { values = json.array() } }

local function blocks(kind, edit)
  return serving.each_entry(GET, "messages", function(message)
    if message.content.type == kind then
      edit(message.content)
    end
  end)
end

local function unknown_method(_, call)
  call:error(protocol.METHOD_NOT_FOUND)
end

local function suggesting(count)
  return edits.server_results(COMPLETE, function(result)
    result.completion.total = count
    for i = 1, count do
      result.completion.values[i] = "value " .. i
    end
  end)
end

local fault = serving.fault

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
    serving.method(LIST, unknown_method)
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
    serving.never_refusing(GET, kit.prompt_result("undefined"), function(params)
      return params.arguments
    end)
  ),

  fault(
    "completion:capability:declared",
    "completes without saying so",
    UNDECLARED,
    serving.hiding("completions")
  ),
  fault(
    "completion:complete:answered",
    "declares completions and lacks the method",
    "server/completion/complete",
    serving.method(COMPLETE, unknown_method)
  ),
  fault(
    "completion:complete:answered",
    "refuses a context",
    "server/completion/complete",
    serving.method(COMPLETE, function(usual, call)
      call.params.argument = not call.params.context and call.params.argument or nil
      usual(call)
    end)
  ),
  fault(
    "completion:result:at-most-100",
    "suggests 101 values",
    "server/completion/complete",
    suggesting(101)
  ),
  fault(
    "completion:request:validated",
    "completes for any kind of reference",
    "server/completion/refusals",
    serving.never_refusing(COMPLETE, NO_VALUES, function(params)
      return values.get(params.ref, "type") == "ref/other"
    end)
  ),
  fault(
    "completion:request:standard-errors",
    "has no values for an unknown prompt",
    "server/completion/refusals",
    serving.never_refusing(COMPLETE, NO_VALUES, function(params)
      return values.get(params.ref, "name") == "mcpspar-absent"
    end)
  ),
  fault(
    "completion:request:standard-errors",
    "refuses the undeclared method as invalid",
    UNDECLARED,
    function()
      serving.lacking("completions")()
      serving.recoding(COMPLETE, protocol.METHOD_NOT_FOUND, protocol.INVALID_REQUEST)()
    end
  ),

  {
    name = "suggests 100 values",
    scenario = "server/completion",
    transport = "stdio",
    apply = suggesting(100),
  },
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
}
