local builders = require("peers.server.builders")
local mirroring = require("harness.lua.mcp.mirroring")
local work = require("scenarios.lib.work")

local NAMES =
  { "gr\u{FC}\u{DF}e", "\u{5929}\u{6C17}", " padded ", "one\r\nX-Injected: two", "=?base64?bmFtZQ==?=" }
local URI = "test://caf\u{E9}/\u{1F426}"

---A client may turn such a tool down, so only what it does send is judged.
---@param t Context
---@param server Server
---@param connection Command
local function use_tools(t, server, connection)
  for _, name in ipairs(NAMES) do
    work.call(connection, name)
  end
  for _, call in ipairs(server:received("tools/call")) do
    if mirroring.needs_encoding(call.params.name) then
      t:check("http:headers:name-encoded", call):that(call.headers["mcp-name"], "an Mcp-Name header", "none")
    end
  end
end

---@param t Context
---@param _ Server
---@param connection Command
local function use_others(t, _, connection)
  connection:try("resources/read", { uri = URI })
  if t:catalogue_has(3) then
    -- This one is safe as it is.
    connection:try("resources/read", { uri = "test://template/a%20b,c+d/data" })
  end
  t:control(connection:request("prompts/get", { name = "test_simple_prompt" }))
  for _, name in ipairs(NAMES) do
    t:check("http:headers:name-encoded"):succeeded(connection:request("prompts/get", { name = name }))
  end
end

return scenario {
  title = "Tools, prompts and resources have names that a header cannot carry as they are",
  transport = "http",
  checks = { "http:headers:name-encoded" },
  cases = { tools = { use = use_tools }, ["prompts-and-resources"] = { use = use_others } },
  run = function(t, case)
    local server = t:server()
    for _, name in ipairs(NAMES) do
      server.tools[name] = builders.tool(builders.always(builders.tool_result("done")))
      server.prompts[name] = { serve = builders.always(builders.prompt_result("done")) }
    end
    -- Such names go against the advice for tools.
    server:on("tools/list", rpc.deliberate())

    case.use(t, server, (work.begin(t, server)))
  end,
}
