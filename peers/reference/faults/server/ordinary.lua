-- Servers that have no fixtures, and whose tools must not run unasked.
local builders = require("peers.server.builders")
local features = require("peers.server.features")
local json = require("native.json")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")

local TOOLS = {
  erase = {
    inputSchema = {
      type = "object",
      properties = { path = { type = "string", ["x-mcp-header"] = "Path" } },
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

-- Each call is added to the file that $TOOL_CALLS names, whatever name it has, since not every server looks.
local logging_calls = server_takes(function(call)
  local path = call.method == "tools/call" and os.getenv("TOOL_CALLS")
  if path then
    local log <close> = assert(io.open(path, "a"))
    log:write(json.encode({ tostring(call.params.name), call.params.arguments }), "\n")
  end
end)

local function having(definitions)
  return function()
    local tools = {}
    for name, listed in pairs(definitions) do
      tools[name] = builders.tool(builders.always(builders.tool_result("done")), listed)
    end
    serving.with_options({ tools = tools })()
    logging_calls()
  end
end

return {
  { name = "has only ordinary tools", scenario = "server/tools", transport = "http", apply = having(TOOLS) },
  {
    -- docs/server.md counts the requests that this one gets.
    name = "has one tool, one prompt and one resource",
    scenario = "server/circumstances",
    transport = "http",
    apply = function()
      having({ erase = TOOLS.erase })()
      serving.with_options({
        capabilities = { tools = {}, prompts = {}, resources = {} },
        prompts = { plain = features.fixtures.prompts.test_simple_prompt },
        resources = { ["test://static-text"] = features.fixtures.resources["test://static-text"] },
        templates = {},
      })()
    end,
  },
  {
    name = "has one ordinary tool",
    scenario = "server/tools/unknown",
    transport = "stdio",
    apply = having({ erase = TOOLS.erase }),
  },
}
