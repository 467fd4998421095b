local blocks = require("peers.blocks")

local function every_block(revision)
  -- Text comes first, which is all that many an application looks at.
  local content =
    { blocks.OF.text, { type = "resource", resource = { uri = "test://blob", blob = blocks.OF.image.data } } }
  for _, kind in ipairs(values.keys(blocks.OF)) do
    content[#content + 1] = kind ~= "text" and blocks.has(revision, kind) and blocks.OF[kind] or nil
  end
  return content
end

return scenario {
  title = "A tool returns each kind of content that the revision has",
  since = "2024-11-05",
  official = { "tools_call" },
  checks = { "tools:content:delivered" },
  run = function(t)
    local result = { content = every_block(t.revision) }
    if t:catalogue_has(3) then
      -- Blocks may be alike, and are not merged.
      table.insert(result.content, 1, blocks.OF.text)
    end
    local server = t:server():on("tools/call", result)

    local connection = t:control(t.subject:connect(server))
    t:control(connection:request("tools/list"))
    local call = connection:request("tools/call", { name = "test_simple_text", arguments = {} })

    t:arrived(server:received("tools/call")[1])
    t:check("tools:content:delivered", call):received(call, result)
  end,
}
