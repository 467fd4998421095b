local expect = require("tests.lua.expect")
local json = require("native.json")
local loader = require("harness.lua.scenario.loader")
local main = require("harness.lua.commands.main")
local values = require("harness.lua.core.values")

local tests = {}

-- Users pin these, so they never change. If a count has grown, a new declaration lacks `added`.
local RELEASED = { { requirements = 52, scenarios = 114 }, { requirements = 652, scenarios = 559 } }

function tests.a_released_version_keeps_its_size()
  for version, counts in ipairs(RELEASED) do
    local pinned = main({ job = "describe", files = {}, catalogue = version })
    expect(pinned.version, version)
    expect({ requirements = #pinned.requirements, scenarios = #pinned.scenarios }, counts)
  end
end

local function read(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

-- Filters and shards choose scenarios by `checks`, so an ID that is missing there would go unjudged.
function tests.a_built_in_scenario_declares_each_id_that_it_names_and_only_real_ones()
  local requirements = require("harness.lua.rules.catalogue").built_in()
  local by_id, wrong = require("harness.lua.rules.index").of(requirements).by_id, json.array()
  for _, name in ipairs(loader.built_in_names()) do
    local file = loader.load_built_in(name)
    local checks, named = loader.checks_of(file, requirements), values.merge(file.declared.checks)
    for id in read(file.path):gmatch('"([%l%d:-]+)"') do
      named[#named + 1] = by_id[id] and id
    end
    for _, id in ipairs(named) do
      wrong[#wrong + 1] = not values.has(checks, id) and name .. " " .. id or nil
    end
  end
  expect(wrong, json.array())
end

local function load_text(text)
  local path, requirements = os.tmpname(), values.merge(require("harness.lua.rules.catalogue").built_in())
  assert(io.open(path, "w")):write(text):close()
  local file = loader.load_user_file(path, requirements)
  local checks = file.declared and loader.checks_of(file, requirements)
  os.remove(path)
  return checks or file.error:sub(#path + 1)
end

function tests.a_users_scenario_may_declare_or_just_quote_its_ids()
  local id = "caching:hints:present"
  expect(load_text("return scenario { run = function(t) t:check('" .. id .. "') end }"), { id })
  expect(load_text('return scenario { checks = { "caching:" .. "hints:present" }, run = print }'), { id })
  expect(load_text("return scenario { run = function() return 'no:such:id' end }"), json.array())
end

function tests.a_mistake_in_a_declaration_is_named_with_its_line()
  expect(
    load_text('\nreturn scenario { run = print, since = "2025" }'):match("^:2: since is one of"),
    ":2: since is one of"
  )
  expect(load_text("return scenario { run = print, cases = {} }"), ":1: cases is empty")
  expect(load_text("local x = 1"), ":1: the file does not end with return scenario { ... }")
end

return tests
