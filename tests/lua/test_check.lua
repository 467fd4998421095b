local Check = require("harness.lua.rules.check")
local expect = require("tests.lua.expect")
local json = require("native.json")
local values = require("harness.lua.core.values")

local tests = {}

---What a chain of assertions reports: true for a pass, and the words for a failure.
local function reports_of(chain)
  local reports = json.array()
  chain(Check.new(function(_, ok, expected, observed)
    table.insert(reports, ok or expected .. " / " .. observed)
  end, {}))
  return reports
end

function tests.a_chain_is_silent_after_its_first_failure()
  local reports = reports_of(function(check)
    check:that(true, "one"):equal(2, 3, "the count"):that(true, "three"):that(false, "four")
  end)
  expect(reports, { true, "the count 3 / the count 2" })
end

function tests.what_only_a_driver_could_report_is_neither_pass_nor_failure()
  local reports = reports_of(function(check)
    check:equal(values.UNKNOWN.result.text, "a"):that(true, "anything")
  end)
  expect(reports, json.array())
end

function tests.a_match_names_the_first_member_that_differs()
  local reports = reports_of(function(check)
    local call = { result = { content = { { text = "a" } }, more = 1 } }
    check:matches(call, { result = { content = { { text = "a" } } } })
    check:matches(call, { result = { content = { { text = "b" } } } })
  end)
  expect(reports, { true, '/result/content/0/text "b" / /result/content/0/text "a"' })
end

function tests.order_allows_others_between()
  local reports = reports_of(function(check)
    check:in_order({ "a", "x", "b" }, { "a", "b" }):in_order({ "b", "a" }, { "a", "b" })
  end)
  expect(reports, { true, "in this order: a, b / b, a" })
end

function tests.json_values_that_lua_would_confuse_are_not_the_same()
  for _, pair in ipairs({
    { "[]", "{}" },
    { "1", '"1"' },
    { '{"a":null}', "{}" },
    { "[1]", "[1,1]" },
    { "false", "null" },
  }) do
    assert(not values.same(json.decode(pair[1]), (json.decode(pair[2]))), pair[1])
  end
  assert(values.same(json.decode('{"a":[1],"b":2}'), (json.decode('{"b":2,"a":[1.0]}'))))
end

return tests
