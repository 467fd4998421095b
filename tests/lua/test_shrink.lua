local Choices = require("scenarios.lib.explore.choices")
local arguments = require("scenarios.lib.arguments")
local edge_values = require("scenarios.lib.explore.edge_values")
local expect = require("tests.lua.expect")
local json = require("native.json")
local markers = require("scenarios.lib.checked.markers")
local protocol = require("harness.lua.mcp.protocol")
local schemas = require("requirements.lib.schemas")
local shrink = require("harness.lua.commands.shrink.passes")
local values = require("harness.lua.core.values")
local write_source = require("harness.lua.commands.shrink.source")

local tests = {}

---Steps of a letter and a number, which end as soon as `fails` holds of them.
local function play(seed, replayed, fails)
  local choices, steps = Choices.new(seed, replayed), {}
  choices:begin_step()
  while #steps < 300 and choices:begin_step() do
    steps[#steps + 1] = choices:pick({ "a", "b", "c", "d" }) .. choices:below(10)
    if fails(table.concat(steps, " ")) then
      return { choices = choices.made, steps = table.concat(steps, " ") }
    end
  end
end

local function shrunk(seed, fails)
  return shrink(assert(play(seed, nil, fails)), function(choices)
    return play(seed, choices, fails)
  end).steps
end

function tests.only_the_steps_that_matter_are_left_each_at_its_plainest()
  for seed = 1, 20 do
    local steps = shrunk("seed " .. seed, function(text)
      return text:find("c[5-9].*d%d")
    end)
    expect(steps, "c5 d0", "seed " .. seed)
  end
end

function tests.a_fault_that_counts_becomes_one_step_over_and_over()
  local steps = shrunk("seed", function(text)
    return #text >= 40 * 3 - 1
  end)
  expect(steps, ("a0"):rep(40, " "))
end

function tests.dealing_gets_round_to_each_by_its_weight()
  local choices, counts = Choices.new("seed"), { 0, 0, 0, 0 }
  choices:begin_step()
  for _ = 1, 12 do
    local dealt = choices:deal({ 1, 2, 3, 4 }, function(item)
      return item < 4 and item
    end, "key")
    counts[dealt] = counts[dealt] + 1
  end
  expect(counts, { 2, 4, 6, 0 })
end

function tests.drawn_arguments_fit_their_schema_and_reach_its_edges()
  local schema = json.decode([[{
    "type": "object", "required": ["count"], "additionalProperties": false,
    "properties": {
      "count": { "type": "integer", "exclusiveMinimum": 2, "maximum": 9 },
      "name": { "type": "string", "maxLength": 3 },
      "mail": { "type": "string", "format": "email" },
      "tags": { "type": "array", "items": { "enum": ["x", "y"] }, "maxItems": 2 },
      "either": { "anyOf": [{ "type": "boolean" }, { "type": "null" }] }
    }
  }]])
  local seen = {}
  for seed = 1, 200 do
    local choices = Choices.new("seed " .. seed)
    choices:begin_step()
    local made = assert(arguments.fitting(schema, protocol.MODERN, edge_values.chooser(choices)))
    expect(schemas.apply(schema, made, protocol.MODERN), "valid", json.encode(made))
    expect(made.mail, nil, "a made-up address")
    for name, value in pairs(made) do
      seen[name .. "=" .. json.encode(value)] = true
    end
  end
  local longest = 'name="' .. ("\u{1F426}"):rep(3) .. '"'
  for _, edge in ipairs({
    "count=3",
    "count=9",
    longest,
    "tags=[]",
    'tags=["y","x"]',
    "either=null",
    "either=true",
  }) do
    expect(seen[edge], true, edge)
  end
end

function tests.no_drawn_number_leads_from_one_marker_to_another()
  for place = 0, markers.COUNT - 1 do
    local marker = markers.nth(place)
    expect(markers.within("id " .. marker), { [tostring(marker)] = true })
    for _, near in ipairs({ -255, -2, -1, 1, 2, 255, marker }) do
      expect(markers.within(tostring(marker + near)), {}, marker .. " and " .. near)
    end
  end
end

function tests.whatever_a_subject_names_a_thing_stays_text()
  local name, peer = 'x"]]\n--[[\\\r os.exit(1) \xFF\0', {}
  local params = { name = name, [name] = ("\u{E9}"):rep(40) }
  local line = { object = peer, method = "request", arguments = table.pack(name, params) }
  local job = {
    role = "server",
    run = { revision = protocol.MODERN, transport = "stdio" },
    played = { module = "checked", peer = peer, lines = { line, line, line } },
  }
  local received = {}
  local checked = {
    request = function(_, ...)
      received[#received + 1] = { ... }
    end,
    finish = function() end,
  }
  local function new()
    return checked
  end
  local environment = {
    scenario = values.merge,
    require = function()
      return { new = new }
    end,
  }
  assert(load(write_source(job, name), "found", "t", environment))().run()
  expect(received, { { name, params }, { name, params }, { name, params } })
end

return tests
