local content = require("requirements.lib.content")

return scenario {
  title = "A fixture prompt is got",
  since = "2024-11-05",
  needs = { "prompts" },
  checks = {
    "prompts:content:embedded-complete",
    "prompts:content:media-encoded",
    "prompts:get:gives-messages",
  },
  cases = {
    simple = { name = "test_simple_prompt", type = "text", official = { "prompts-get-simple" } },
    ["with-arguments"] = {
      name = "test_prompt_with_arguments",
      arguments = { arg1 = "first-value", arg2 = "second-value" },
      type = "text",
      official = { "prompts-get-with-args" },
    },
    ["with-resource"] = {
      name = "test_prompt_with_embedded_resource",
      arguments = { resourceUri = "test://example-resource" },
      -- A server may have the official suite's URI built in.
      other_arguments = { resourceUri = "test://example/Other%20resource?v=2" },
      type = "resource",
      official = { "prompts-get-embedded-resource" },
    },
    ["with-image"] = {
      name = "test_prompt_with_image",
      type = "image",
      official = { "prompts-get-with-image" },
    },
  },
  run = function(t, case)
    local arguments = t:catalogue_has(3) and case.other_arguments or case.arguments
    local params = { name = t:fixture(case.name), arguments = arguments }

    local got = t:client():obtain("prompts/get", params)

    local blocks = values.filter(content.blocks(got.result), function(block)
      return block.type == case.type
    end)
    local check = t:check("prompts:get:gives-messages"):succeeded(got, "prompts/get")
    check:value(blocks[1], "content of the type " .. case.type, "the result", got.result)
    for _, name in ipairs(values.keys(arguments or {})) do
      check:value(
        json.encode(blocks):find(arguments[name], 1, true),
        "the value of " .. name,
        "the content",
        blocks
      )
    end
  end,
}
