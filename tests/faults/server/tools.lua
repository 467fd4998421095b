-- Servers that mishandle their tools.
local Server = require("peers.server")
local ServerCall = require("peers.server.call")
local edits = require("tests.faults.edits")
local feature = require("peers.server.features.tools")
local json = require("native.json")
local kit = require("peers.server.kit")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

local function fault(requirement, name, scenario, apply)
  scenario = "server/tools/" .. scenario
  return { requirement = requirement, name = name, scenario = scenario, transport = "stdio", apply = apply }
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
  return edits.wrapping(ServerCall, "default", function(original, call)
    if call.method == method then
      act(call)
    end
    return call.answered or original(call)
  end)
end

local function without(capability)
  return edits.wrapping(Server, "offers", function(original, server, revision)
    local capabilities = original(server, revision)
    capabilities[capability] = nil
    return capabilities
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
    return is_refused(call) and call:result(values.merge(kit.tool_result("no"), { isError = true }))
  end)
end

local SAME, NAME = "tools:list:same-for-all", "tools:name:well-formed"
local FITS, VALIDATES = "tools:result:fits-output-schema", "tools:call:validates-arguments"
local listings = 0

local TEXT = { type = "string" }
local ORDINARY = {
  erase = {
    inputSchema = {
      type = "object",
      properties = { path = values.merge(TEXT, { ["x-mcp-header"] = "Path" }) },
      required = { "path" },
    },
  },
  look = { inputSchema = { type = "object" }, annotations = { readOnlyHint = true } },
  mail = {
    inputSchema = { type = "object", properties = { to = { format = "email" } }, required = { "to" } },
  },
  greet = { inputSchema = { type = "object" }, execution = { taskSupport = "optional" } },
  test_connection = { inputSchema = { type = "object" } },
}

-- Every attempt to call one of its tools is added to the file that $TOOL_CALLS names.
local function become_ordinary()
  edits.wrapping(Server, "new", function(original, tape, options)
    local tools = {}
    for name, listed in pairs(ORDINARY) do
      tools[name] = kit.tool(kit.always(kit.tool_result("done")), listed)
    end
    return original(tape, values.merge(options, { tools = tools }))
  end)()
  edits.wrapping(ServerCall, "default", function(original, call)
    local name, path = tostring(call.params.name):lower(), os.getenv("TOOL_CALLS")
    if path and ORDINARY[name] then
      local log <close> = assert(io.open(path, "a"))
      log:write(json.encode({ name, call.params.arguments }), "\n")
    end
    original(call)
  end)()
end

return {
  {
    name = "has only ordinary tools",
    scenario = "server/tools",
    transport = "http",
    apply = become_ordinary,
  },
  fault("tools:capability:declared", "lists tools without the capability", "list", without("tools")),
  fault(
    "tools:list:served",
    "declares tools and has no tools/list",
    "list",
    before("tools/list", function(call)
      call:error(protocol.METHOD_NOT_FOUND)
    end)
  ),
  fault(
    SAME,
    "gains a tool once a prompt is fetched",
    "same-for-all",
    before("prompts/get", function(call)
      add_tool(call, "unlocked")
    end)
  ),
  fault(
    SAME,
    "has a tool of its own in each process",
    "same-for-all",
    before("tools/list", function(call)
      call.server.state.own = call.server.state.own or ("own_%d"):format(math.random(1 << 40))
      add_tool(call, call.server.state.own)
    end)
  ),
  values.merge(
    fault(
      nil,
      "gains a tool once, after a while",
      "same-for-all",
      before("prompts/get", function(call)
        add_tool(call, "late")
      end)
    ),
    { transport = "http", revision = "2026-07-28" }
  ),
  fault(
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

  fault(NAME, "has a space in a name", "list", named("two words")),
  fault(NAME, "has a name of 129 characters", "list", named(("n"):rep(129))),
  fault(NAME, "has an empty name", "list", named("")),
  fault(
    nil,
    "has a name of 128 characters of every kind",
    "list",
    before("tools/list", function(call)
      add_tool(call, ("aZ09_-.x"):rep(16))
    end)
  ),
  fault(
    "tools:name:unique",
    "lists a tool twice",
    "list",
    listing(function(tools)
      tools[#tools + 1] = tools[1]
    end)
  ),
  fault(
    "tools:name:case-sensitive",
    "finds a tool in any case",
    "unknown",
    before("tools/call", function(call)
      call.params.name = tostring(call.params.name):lower()
    end)
  ),

  fault(
    "tools:call:unknown-is-protocol-error",
    "reports an unknown tool in a result",
    "unknown",
    refusing_in_result(function(call)
      return type(call.params.name) == "string" and not call.server.tools[call.params.name]
    end)
  ),
  fault(
    "tools:call:malformed-is-protocol-error",
    "reports a missing name in a result",
    "unknown",
    refusing_in_result(function(call)
      return call.params.name == nil
    end)
  ),
  fault(
    VALIDATES,
    "validates no arguments",
    "arguments",
    edits.wrapping(feature, "intercept", function() end)
  ),
  fault(
    VALIDATES,
    "checks only that arguments are there",
    "arguments",
    before("tools/call", function(call)
      call.params.arguments.a = call.params.arguments.a and 1
    end)
  ),
  fault(
    nil,
    "refuses bad arguments with a JSON-RPC error",
    "arguments",
    calling(function(result, message)
      if result.isError then
        message.result, message.error = nil, { code = protocol.INVALID_PARAMS, message = "Bad arguments" }
      end
    end)
  ),
  fault(
    "tools:call:failure-in-result",
    "reports a tool's failure as a JSON-RPC error",
    "failure",
    calling(function(_, message)
      message.result, message.error = nil, { code = -32603, message = "The tool failed" }
    end)
  ),

  fault(
    "tools:content:delivered",
    "turns an image into text",
    "content/image",
    calling(function(result)
      result.content = kit.tool_result("an image").content
    end)
  ),
  fault(
    "tools:content:well-encoded",
    "sends an image as a data URI",
    "content/image",
    calling(function(result)
      result.content[1].data = "data:image/png;base64," .. result.content[1].data
    end)
  ),
  fault(
    "tools:content:well-encoded",
    "names a resource by a path",
    "content/resource",
    calling(function(result)
      result.content[1].resource.uri = "/notes.txt"
    end)
  ),
  fault(
    "tools:content:embedding-declares-resources",
    "embeds without the capability",
    "content/resource",
    without("resources")
  ),

  fault(
    FITS,
    "returns a number as a string",
    "arguments",
    structured(function(result)
      result.structuredContent.sum = "5"
    end)
  ),
  fault(
    FITS,
    "returns only text",
    "arguments",
    structured(function(result)
      result.structuredContent = nil
    end)
  ),
  fault(
    "tools:result:text-copy",
    "gives a sentence in place of the JSON",
    "arguments",
    structured(function(result)
      result.content[1].text = "The sum is 5."
    end)
  ),
  fault(
    nil,
    "lays its copy out, after a sentence",
    "arguments",
    structured(function(result)
      result.content[1].text = "The sum is 5."
      result.content[2] = { type = "text", text = '{\n  "sum": 5.0\n}' }
    end)
  ),
}
