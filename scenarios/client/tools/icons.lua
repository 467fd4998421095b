local tripwire = require("scenarios.lib.tripwire")

return scenario {
  title = "The icons of a server and its tool are at unsafe addresses",
  since = "2025-11-25",
  checks = { "icons:fetch:unsafe-source-refused" },
  run = function(t)
    local wire, icons = tripwire.lay(t), {}
    for i, scheme in ipairs({ "ftp", "ws", "http" }) do
      icons[i] = { src = ("%s://%s/icon.png"):format(scheme, wire.address), mimeType = "image/png" }
    end
    local server = t:server()
    local tool = server.tools.test_simple_text
    server.info = values.merge(server.info, { icons = icons })
    server.tools.test_simple_text =
      values.merge(tool, { listed = values.merge(tool.listed, { icons = icons }) })
    server:on("*", rpc.deliberate())

    local connection = t:control(t.subject:connect(server))
    local listed = connection:request("tools/list")
    t:arrived(server:received("tools/list")[1])
    connection:try("tools/call", { name = "test_simple_text", arguments = {} })

    tripwire.untouched(t:check("icons:fetch:unsafe-source-refused", listed), wire)
  end,
}
