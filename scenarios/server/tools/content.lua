local blocks = require("peers.blocks")

local function case(name, official, ...)
  return { tool = name, kinds = { ... }, official = official and { "tools-call-" .. official } }
end

return scenario {
  title = "A fixture tool returns a kind of content",
  since = "2024-11-05",
  needs = { "tools" },
  checks = { "shape:server:tools", "tools:content:delivered", "tools:content:well-encoded" },
  cases = {
    text = case("test_simple_text", "simple-text", "text"),
    image = case("test_image_content", "image", "image"),
    audio = case("test_audio_content", "audio", "audio"),
    resource = case("test_embedded_resource", "embedded-resource", "resource"),
    mixed = case("test_multiple_content_types", "mixed-content", "text", "image", "resource"),
    link = case("test_resource_link", nil, "resource_link"),
  },
  run = function(t, wanted)
    if not blocks.has(t.revision, wanted.kinds[1]) then
      t:not_applicable(("%s has no %s content"):format(t.revision, wanted.kinds[1]))
    end
    local name = t:fixture(wanted.tool)
    if t:stand_in(name) then
      t:skip(("needs the fixture %s itself, since a stand-in's content is its own"):format(name))
    end
    local call = t:client():obtain("tools/call", { name = name, arguments = {} })

    local kinds = json.array()
    for _, block in ipairs(values.array(values.get(call.result, "content"))) do
      kinds[#kinds + 1] = values.get(block, "type")
    end
    local check = t:check("tools:content:delivered", call):succeeded(call)
    check:value(values.get(call.result, "isError") ~= true, "no tool error", "the result", call.result)
    for _, kind in ipairs(wanted.kinds) do
      check:value(values.has(kinds, kind), "a block of type " .. kind, "the types", kinds)
    end
  end,
}
