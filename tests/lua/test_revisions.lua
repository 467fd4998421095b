local expect = require("tests.lua.expect")
local json = require("native.json")
local values = require("harness.lua.core.values")

local CURRENT, NEXT = "2026-07-28", "2099-01-01"
local tests = {}

---Forgets the engine, so that it is loaded again with this further row.
local function reload(row)
  for name in pairs(package.loaded) do
    if name:find(".", 1, true) and not name:find("^native%.") then
      package.loaded[name] = nil
    end
  end
  table.insert(require("harness.lua.mcp.revisions"), row)
end

local function describe(...)
  return require("harness.lua.commands.main")({ job = "describe", files = { ... } })
end

local function at(items, revision)
  return values.filter(items, function(item)
    return values.has(item.revisions, revision)
  end)
end

function tests.a_further_row_takes_nothing_from_the_others()
  reload()
  local before = describe()
  reload({ name = NEXT })
  local after = describe()
  for _, kind in ipairs({ "scenarios", "requirements" }) do
    expect(#after[kind], #before[kind])
    expect(#at(after[kind], NEXT) > #at(before[kind], CURRENT) * 0.9, true, kind .. " of the new revision")
    for i, item in ipairs(after[kind]) do
      local others = values.filter(item.revisions, function(revision)
        return revision ~= NEXT
      end)
      local links = item.links and values.merge(item.links)
      if links then
        links[NEXT] = nil
      end
      expect(values.merge(item, { revisions = others, links = links }), before[kind][i])
    end
  end
end

function tests.a_users_undated_scenario_stays_at_its_revision()
  local path = os.tmpname()
  assert(io.open(path, "w")):write("return scenario { run = function() end }"):close()
  reload({ name = NEXT })
  local scenarios = describe(path).scenarios
  os.remove(path)
  expect(scenarios[#scenarios].file, path)
  expect(scenarios[#scenarios].revisions, { CURRENT })
end

function tests.the_rules_judge_a_further_revision_under_its_own_name()
  reload({ name = NEXT })
  for _, revision in ipairs({ CURRENT, NEXT }) do
    local traffic = require("tests.lua.traffic").new(revision)
    traffic:request(1, "tools/list")
    traffic:answer(1, { tools = json.array(), ttlMs = -1, cacheScope = "public" })
    expect(traffic:broken(), { "caching:hints:ttl-not-negative server " .. revision })
  end
end

function tests.a_row_inherits_what_it_does_not_change()
  reload({ name = NEXT, batches = true })
  local protocol = require("harness.lua.mcp.protocol")
  expect(protocol.revision(NEXT).era, "modern")
  expect(protocol.revision(NEXT).version_header, true)
  expect(protocol.newest_with("batches"), NEXT)
  expect(protocol.revision(CURRENT).batches, false)
  expect({ protocol.MODERN, protocol.LEGACY }, { CURRENT, "2025-11-25" })
end

function tests.an_unknown_version_is_taken_for_the_last_before_it()
  reload()
  local protocol = require("harness.lua.mcp.protocol")
  expect(protocol.revision("2025-07-01").name, "2025-06-18")
  expect(protocol.revision("1999-01-01").name, "2024-11-05")
  expect(protocol.is_known("2025-07-01"), false)
end

return tests
