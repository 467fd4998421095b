local kit = require("peers.server.kit")
local work = require("scenarios.lib.work")

local NAMES =
  { "gr\u{FC}\u{DF}e", "\u{5929}\u{6C17}", " padded ", "one\r\nX-Injected: two", "=?base64?bmFtZQ==?=" }
local URI = "test://caf\u{E9}/\u{1F426}"

return scenario {
  title = "Tools, prompts and resources have names that a header cannot carry as they are",
  transport = "http",
  run = function(t)
    local server = t:server()
    for _, name in ipairs(NAMES) do
      server.tools[name] = kit.tool(kit.always(kit.tool_result("done")))
      server.prompts[name] = { serve = kit.always(kit.prompt_result("done")) }
    end
    -- Such names go against the advice for tools.
    server:on(
      "tools/list",
      rpc.deliberate(function(call)
        call:default()
      end)
    )
    local connection = work.begin(t, server)

    -- A client may turn down such a tool or URI, so the rule judges what it does send of them.
    for _, name in ipairs(NAMES) do
      work.call(connection, name)
    end
    connection:try("resources/read", { uri = URI })
    if connection:try("prompts/get", { name = "test_simple_prompt" }).ok then
      for _, name in ipairs(NAMES) do
        t:check("http:headers:name-encoded"):succeeded(connection:request("prompts/get", { name = name }))
      end
    end
  end,
}
