local advice = require("harness.lua.rules.advice")
local catalogue = require("harness.lua.rules.catalogue")
local declaration = require("harness.lua.rules.declaration")
local expect = require("tests.lua.expect")
local host = require("native.host")
local json = require("native.json")
local known_sdks = require("harness.lua.commands.server.known_sdks")
local values = require("harness.lua.core.values")

local tests = {}

function tests.every_requirement_that_can_be_broken_has_all_of_its_advice()
  local lacking = json.array()
  for _, requirement in ipairs(catalogue.advised()) do
    for member in pairs(requirement.status == "checked" and advice.FIELDS or {}) do
      lacking[#lacking + 1] = not requirement[member] and requirement.id .. " " .. member or nil
    end
  end
  expect(lacking, json.array())
end

function tests.no_advice_and_no_default_of_an_sdk_is_for_a_requirement_that_is_not_there()
  local starts, shared, unused = {}, {}, json.array()
  for _, requirement in ipairs(catalogue.built_in()) do
    for ends in (requirement.id .. ":"):gmatch("():") do
      local start = requirement.id:sub(1, ends - 1)
      starts[start .. " both"] = true
      starts[start .. " " .. (requirement.roles[2] and "both" or requirement.roles[1])] = true
    end
  end
  for _, path in ipairs(host.files("requirements/advice/")) do
    declaration.run_file(path, true, { advice = advice.declarer(shared) })
  end
  for _, sdk in ipairs(known_sdks) do
    for _, default in ipairs(sdk.defaults) do
      for _, id in ipairs(default.ids) do
        shared[id .. " both"] = true
      end
    end
  end
  for _, key in ipairs(values.keys(shared)) do
    unused[#unused + 1] = not starts[key] and key or nil
  end
  expect(unused, json.array())
end

function tests.each_member_comes_from_the_nearest_that_has_it()
  local shared = {}
  local declare = advice.declarer(shared)
  declare("a")({ harm = "waste", matters = "area", mend = "area" })
  declare("a:b x")({ matters = "topic", mend = "topic" })
  declare("a:b")({ role = "server", mend = "server's" })
  local function completed(requirement)
    advice.complete(requirement, shared)
    return { requirement.harm, requirement.matters, requirement.mend }
  end
  expect(completed({ id = "a:b:c", roles = { "server" } }), { "waste", "topic", "server's" })
  expect(completed({ id = "a:b:c", roles = { "client", "server" } }), { "waste", "topic", "topic" })
  expect(completed({ id = "a:bc:d", roles = { "server" }, mend = "own" }), { "waste", "area", "own" })
end

return tests
