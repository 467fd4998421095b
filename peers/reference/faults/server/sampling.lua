-- Servers that ask for samples or roots in the wrong way.
local ServerCall = require("peers.server.call")
local asking = require("peers.reference.faults.asking")
local edits = require("peers.reference.faults.edits")
local input_flow = require("peers.server.input_flow")
local inputs = require("harness.lua.mcp.inputs")
local server_takes = require("peers.reference.faults.server_takes")
local values = require("harness.lua.core.values")

local PLAIN, LOOP = "server/input/wrong-answer/sampling", "server/sampling/tool-loop"

local function editing(requirement, name, scenario, edit)
  return {
    requirement = "sampling:" .. requirement,
    name = name,
    scenario = scenario,
    transport = "stdio",
    apply = asking.edited(inputs.SAMPLING, edit),
  }
end

local function after_tool_uses(requirement, name, edit)
  return editing("tools:" .. requirement, name, LOOP, function(params)
    if params.messages[3] then
      edit(params.messages, params.messages[3].content)
    end
  end)
end

local function with_context(params)
  params.includeContext = "thisServer"
end

return {
  editing("messages:role-and-content", "has a system message", PLAIN, function(params)
    params.messages[1].role = "system"
  end),
  editing("messages:role-and-content", "has a bare string for content", PLAIN, function(params)
    params.messages[1].content = "Name a colour."
  end),
  editing("context:avoided", "asks for context", PLAIN, with_context),
  editing("context:declared-only", "asks for context that was not declared", PLAIN, with_context),
  after_tool_uses("results-alone", "adds text to the results", function(messages, results)
    table.insert(results, messages[1].content)
  end),
  after_tool_uses("uses-answered", "leaves one result out", function(_, results)
    table.remove(results)
  end),
  after_tool_uses("uses-answered", "ends with the tool uses", function(messages)
    table.remove(messages)
  end),
  after_tool_uses("uses-answered", "gives results without their uses", function(messages)
    table.remove(messages, 2)
  end),
  {
    name = "gives the results in another order",
    scenario = LOOP,
    transport = "stdio",
    apply = asking.edited(inputs.SAMPLING, function(params)
      local results = values.get(params.messages, 3, "content") or {}
      results[1], results[2] = results[2], results[1]
    end),
  },
  {
    requirement = "sampling:tools:declared-only",
    name = "takes sampling to include tools",
    scenario = { "server/mrtr/undeclared-input/sampling-tools", "server/input/undeclared/the-least" },
    apply = asking.regardless("sampling"),
  },
  {
    requirement = "sampling:tools:loop-bounded",
    name = "does not count the turns",
    scenario = LOOP,
    transport = "stdio",
    apply = edits.wrapping(input_flow, "redeem", function()
      return 1
    end),
  },
  {
    requirement = "sampling:messages:validated",
    name = "uses any sample",
    scenario = PLAIN,
    apply = asking.takes_any_answer,
  },
  {
    requirement = "input:request:completes-call",
    name = "fails the call though it was answered",
    scenario = "server/input/request/sampling",
    apply = edits.wrapping(ServerCall, "ask", function(original, ...)
      original(...)
    end),
  },
  {
    requirement = "input:request:completes-call",
    name = "crashes on the client's error",
    scenario = "server/input/request/sampling",
    transport = "stdio",
    apply = edits.wrapping(ServerCall, "ask", function(original, ...)
      local response = original(...)
      return response.error and os.exit(70) or response
    end),
  },
  {
    requirement = "roots:list:declared-only",
    name = "asks any client for its roots",
    scenario = "server/input/undeclared/nothing",
    apply = asking.regardless(),
  },
  {
    requirement = "roots:changes:tolerated",
    name = "crashes when the roots change",
    scenario = "server/roots/change",
    apply = server_takes(function(call)
      return call.method == "notifications/roots/list_changed" and os.exit(70)
    end),
  },
}
