local expect = require("tests.lua.expect")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local json_text = require("harness.lua.mcp.variations.json_text")
local members = require("harness.lua.mcp.variations.members")
local protocol = require("harness.lua.mcp.protocol")
local samples = require("harness.lua.mcp.variations.samples")
local shapes = require("harness.lua.mcp.shapes")
local values = require("harness.lua.core.values")
local variations = require("harness.lua.mcp.variations")

local tests = {}

local INFO, TEXT = { name = "a", version = "1" }, { type = "text", text = "a" }
local PLAIN = {
  ["initialize"] = { protocolVersion = "x", capabilities = {}, clientInfo = INFO },
  ["initialize result"] = { protocolVersion = "x", capabilities = { tools = {} }, serverInfo = INFO },
  ["server/discover result"] = { supportedVersions = { "x" }, capabilities = { tools = {} } },
  ["tools/list"] = {},
  ["tools/list result"] = { tools = { { name = "a", inputSchema = { type = "object" } } } },
  ["tools/call"] = { name = "a", arguments = { b = 1 } },
  ["tools/call result"] = { content = { TEXT } },
  ["prompts/list result"] = { prompts = { { name = "a" } } },
  ["prompts/get"] = { name = "a", arguments = {} },
  ["prompts/get result"] = { messages = { inputs.says("user", "a") } },
  ["resources/list result"] = { resources = { { name = "a", uri = "a:b" } } },
  ["resources/templates/list result"] = { resourceTemplates = json.array() },
  ["resources/read"] = { uri = "a:b" },
  ["resources/read result"] = { contents = { { uri = "a:b", text = "a" } } },
  ["completion/complete"] = {
    ref = { type = "ref/prompt", name = "a" },
    argument = { name = "b", value = "" },
  },
  ["completion/complete result"] = { completion = { values = { "a" } } },
  ["notifications/progress"] = { progressToken = 1, progress = 1 },
  ["notifications/message"] = { level = "info", data = "a" },
  ["subscriptions/listen"] = { notifications = {} },
  ["elicitation/create"] = inputs.CONFIRM.params,
  ["sampling/createMessage"] = inputs.SAMPLE.params,
  ["sampling/createMessage result"] = inputs.ANSWERS[inputs.SAMPLING],
  ["roots/list result"] = inputs.ANSWERS[inputs.ROOTS],
}

local function names_of(all)
  local names = json.array()
  for i, variation in ipairs(all) do
    names[i] = variation.name
  end
  return names
end

function tests.every_variation_fits_its_shape_alone_and_in_its_group()
  for _, revision in ipairs(protocol.REVISIONS) do
    for name, plain in pairs(PLAIN) do
      local validator = shapes.find(revision, name)
      local all = validator and members.of(revision, name, "params", plain) or {}
      local groups, count = variations.together(all), 0
      for _, group in ipairs(groups) do
        count = count + #group
      end
      expect(count, #all)
      for _, variation in ipairs(all) do
        groups[#groups + 1] = { variation }
      end
      for _, group in ipairs(groups) do
        local varied = variations.apply({ params = plain }, group).params
        local label = ("%s %s %s"):format(revision, name, group[1].name)
        expect(validator:validate(varied or {}), "valid", label)
        expect(values.same(varied, plain), false, label)
      end
    end
  end
end

function tests.what_a_request_asks_for_is_never_changed()
  for _, name in ipairs({ "tools/call", "resources/read", "completion/complete" }) do
    local plain = PLAIN[name]
    for _, variation in ipairs(members.of(protocol.LEGACY, name, "params", plain)) do
      local varied = variations.apply({ params = plain }, { variation }).params
      for _, member in ipairs({ "name", "uri", "arguments", "task", "cursor" }) do
        expect(varied[member], plain[member], variation.name)
      end
      expect(values.covers(varied.ref, plain.ref), true, variation.name)
    end
  end
end

function tests.members_are_left_out_added_and_emptied()
  local names = values.join(
    names_of(members.of(protocol.LEGACY, "tools/list", "params", {})),
    names_of(members.of(protocol.LEGACY, "prompts/get", "params", PLAIN["prompts/get"])),
    names_of(members.of(protocol.LEGACY, "initialize", "params", PLAIN.initialize)),
    names_of(members.of(protocol.LEGACY, "tools/call result", "result", PLAIN["tools/call result"]))
  )
  for _, name in ipairs({
    "params left out",
    "params.arguments left out",
    "params._meta.progressToken = 0",
    "params.capabilities.roots = {}",
    "result.content = []",
    'result.content[text].text = ""',
    "result.content[resource_link].size = 0",
    "result.content[image].annotations.priority = 0.5",
  }) do
    expect(values.has(names, name), true, name)
  end
end

function tests.narrowing_finds_one_culprit_or_a_pair()
  for size = 2, 20 do
    for culprit = 1, size do
      local group, other = {}, culprit % size + 1
      for i = 1, size do
        group[i] = i
      end
      expect(
        variations.narrow(group, function(part)
          return values.has(part, culprit)
        end),
        { culprit }
      )
      expect(
        variations.narrow(group, function(part)
          return values.has(part, culprit) and values.has(part, other)
        end),
        { math.min(culprit, other), math.max(culprit, other) }
      )
    end
  end
end

function tests.every_spelling_of_json_means_the_same()
  local spellings = { [json.encode(samples.OBJECT)] = true }
  for _, variation in ipairs(json_text.variations(false)) do
    local text = json_text.encode(samples.OBJECT, variations.apply({}, { variation }).text)
    expect(json.decode(text), samples.OBJECT, variation.name)
    expect(spellings[text], nil, variation.name)
    spellings[text] = true
  end
end

return tests
