-- Servers that mishandle their tools.
local builders = require("peers.server.builders")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local feature = require("peers.server.features.tools")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")

local function of_tools(requirement, name, scenario, ...)
  return fault(requirement, name, "server/tools/" .. scenario, ...)
end

local function listing(edit)
  return edits.server_results("tools/list", function(result)
    edit(result.tools, result)
  end)
end

local function calling(edit)
  return edits.server_results("tools/call", edit)
end

local function before(method, act)
  return server_takes(function(call)
    if call.method == method then
      act(call)
    end
    return call.answered
  end)
end

local function named(name)
  return listing(function(tools)
    tools[1].name = name
  end)
end

local function structured(edit)
  return calling(function(result)
    return result.structuredContent and edit(result)
  end)
end

local function add_tool(call, name)
  call.server.tools[name] = call.server.tools.test_simple_text
end

local function refusing_in_result(is_refused)
  return before("tools/call", function(call)
    return is_refused(call) and call:result(builders.tool_failure("no"))
  end)
end

local SAME, NAME = "tools:list:same-for-all", "tools:name:well-formed"
local FITS, VALIDATES = "tools:result:fits-output-schema", "tools:call:validates-arguments"
local listings = 0

return {
  of_tools(
    "tools:capability:declared",
    "lists tools without the capability",
    "list",
    serving.lacking("tools")
  ),
  of_tools(
    SAME,
    "gives a tool another schema in each process",
    "same-for-all",
    edits.server_sends(function(message, call)
      if call.method == "tools/list" and message.result then
        message.result.tools[1].inputSchema.title = serving.birth_of(call)
      end
    end)
  ),
  of_tools(
    "tools:list:served",
    "declares tools and has no tools/list",
    "list",
    serving.without_method("tools/list")
  ),
  of_tools(
    SAME,
    "gains a tool once a prompt is fetched",
    "same-for-all",
    before("prompts/get", function(call)
      add_tool(call, "unlocked")
    end)
  ),
  of_tools(
    SAME,
    "has a tool of its own in each process",
    "same-for-all",
    before("tools/list", function(call)
      call.server.state.own = call.server.state.own or ("own_%d"):format(math.random(1 << 40))
      add_tool(call, call.server.state.own)
    end)
  ),
  of_tools(
    nil,
    "gains a tool once, after a while",
    "same-for-all",
    before("prompts/get", function(call)
      add_tool(call, "late")
    end),
    { transport = "http", revision = "2026-07-28" }
  ),
  of_tools(
    "tools:list:stable-order",
    "swaps two tools in some listings",
    "order",
    listing(function(tools)
      listings = listings + 1
      if tools[2] and listings > 2 then
        tools[1], tools[2] = tools[2], tools[1]
      end
    end)
  ),

  of_tools(NAME, "has a space in a name", "list", named("two words")),
  of_tools(NAME, "has a name of 129 characters", "list", named(("n"):rep(129))),
  of_tools(NAME, "has an empty name", "list", named("")),
  of_tools(
    nil,
    "has a name of 128 characters of every kind",
    "list",
    before("tools/list", function(call)
      add_tool(call, ("aZ09_-.x"):rep(16))
    end)
  ),
  of_tools(
    "tools:name:unique",
    "lists a tool twice",
    "list",
    listing(function(tools)
      tools[#tools + 1] = tools[1]
    end)
  ),
  of_tools(
    "tools:name:case-sensitive",
    "finds a tool in any case",
    "unknown",
    before("tools/call", function(call)
      call.params.name = tostring(call.params.name):lower()
    end)
  ),

  of_tools(
    "tools:call:unknown-is-protocol-error",
    "reports an unknown tool in a result",
    "unknown",
    refusing_in_result(function(call)
      return type(call.params.name) == "string" and not call.server.tools[call.params.name]
    end)
  ),
  of_tools(
    "tools:call:malformed-is-protocol-error",
    "reports a missing name in a result",
    "unknown",
    refusing_in_result(function(call)
      return call.params.name == nil
    end)
  ),
  of_tools(
    VALIDATES,
    "validates no arguments",
    "arguments",
    edits.wrapping(feature, "intercept", function() end)
  ),
  of_tools(
    VALIDATES,
    "checks only that arguments are there",
    "arguments",
    before("tools/call", function(call)
      call.params.arguments.a = call.params.arguments.a and 1
    end)
  ),
  of_tools(
    VALIDATES,
    "crashes at an argument of the wrong type",
    "arguments",
    before("tools/call", function(call)
      return type(call.params.arguments.a) == "table" and os.exit(70)
    end)
  ),
  of_tools(
    nil,
    "refuses bad arguments with a JSON-RPC error",
    "arguments",
    calling(function(result, message)
      if result.isError then
        message.result, message.error = nil, { code = protocol.INVALID_PARAMS, message = "Bad arguments" }
      end
    end)
  ),
  of_tools(
    "tools:call:failure-in-result",
    "reports a tool's failure as a JSON-RPC error",
    "failure",
    calling(function(_, message)
      message.result, message.error = nil, { code = -32603, message = "The tool failed" }
    end)
  ),

  of_tools(
    "tools:content:delivered",
    "turns an image into text",
    "content/image",
    calling(function(result)
      result.content = builders.tool_result("an image").content
    end)
  ),
  of_tools(
    "tools:content:well-encoded",
    "sends an image as a data URI",
    "content/image",
    calling(function(result)
      result.content[1].data = "data:image/png;base64," .. result.content[1].data
    end)
  ),
  of_tools(
    "tools:content:well-encoded",
    "names a resource by a path",
    "content/resource",
    calling(function(result)
      result.content[1].resource.uri = "/notes.txt"
    end)
  ),
  of_tools(
    "tools:content:embedding-declares-resources",
    "embeds without the capability",
    "content/resource",
    serving.lacking("resources")
  ),

  of_tools(
    FITS,
    "returns a number as a string",
    "arguments",
    structured(function(result)
      result.structuredContent.sum = "5"
    end)
  ),
  of_tools(
    FITS,
    "returns only text",
    "arguments",
    structured(function(result)
      result.structuredContent = nil
    end)
  ),
  of_tools(
    "tools:result:text-copy",
    "gives a sentence in place of the JSON",
    "arguments",
    structured(function(result)
      result.content[1].text = "The sum is 5."
    end)
  ),
  of_tools(
    nil,
    "lays its copy out, after a sentence",
    "arguments",
    structured(function(result)
      result.content[1].text = "The sum is 5."
      result.content[2] = { type = "text", text = '{\n  "sum": 5.0\n}' }
    end)
  ),
}
