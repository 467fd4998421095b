-- What a detected server offers at one revision: its features, and the fixtures that may be used.
local json = require("native.json")
local values = require("harness.lua.core.values")

local offers = {}

-- The official suite's task fixtures have everyday names, so they count only as a set.
local TASK_FIXTURES =
  { "greet", "slow_compute", "failing_job", "protocol_error_job", "confirm_delete", "multi_input" }

---@param entries any[]
---@return string[]
local function names_of(entries)
  local names = {}
  for _, item in ipairs(entries) do
    local name = values.get(item, "name")
    names[#names + 1] = type(name) == "string" and name or nil
  end
  return names
end

---@param listed table<string, any[]> the entries of each listing
---@param is_vouched_for? boolean the user says that it is a fixture server
---@return string[] names
function offers.fixtures(listed, is_vouched_for)
  local tools = names_of(listed.tools)
  local has_tasks = values.has(tools, "slow_compute") and values.has(tools, "failing_job")
  local names = values.filter(tools, function(name)
    return name:find("^test_")
      or name == "json_schema_2020_12_tool"
      or has_tasks and values.has(TASK_FIXTURES, name)
  end)
  for _, name in ipairs(names_of(listed.prompts)) do
    names[#names + 1] = name:find("^test_") and name or nil
  end
  local is_recognised = values.has(names, "test_simple_text")
    or has_tasks and values.has(names, "test_tool_with_task")
  return (is_vouched_for or is_recognised) and names or json.array()
end

---@param capabilities table
---@return string[] features the capabilities, and their members as "resources.subscribe"
function offers.features(capabilities)
  local features = json.array()
  for _, name in ipairs(values.keys(capabilities)) do
    features[#features + 1] = name
    local members = values.object(capabilities[name])
    for _, member in ipairs(values.keys(members)) do
      features[#features + 1] = members[member] and name .. "." .. member or nil
    end
  end
  return features
end

return offers
