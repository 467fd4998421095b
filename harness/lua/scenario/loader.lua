-- Loads and validates scenarios, built-in and the user's.
local RuleIndex = require("harness.lua.rules.index")
local advice = require("harness.lua.rules.advice")
local catalogue = require("harness.lua.rules.catalogue")
local declaration = require("harness.lua.rules.declaration")
local errors = require("harness.lua.core.errors")
local host = require("native.host")
local own_tests = require("harness.lua.scenario.own_tests")
local replies = require("peers.replies")
local values = require("harness.lua.core.values")

local demand = declaration.demand

---@class ScenarioDeclaration: Applicability
---@field title string
---@field cases? table<string, table> each may have its own `transport`, `needs`, `title`, `official` and `added`
---@field official? string[] the scenarios of the official suite that it is a counterpart of
---@field checks? string[] the IDs that it sets out to check. A user's file may just quote them
---@field circumstances? boolean|{ except: string[] } whether it is replayed under them; a case may say so too
---@field alone? "always"|"with-changes" nothing is played beside it, or nothing if a stand-in makes changes
---@field widened? { added: integer, since: string } an earlier first revision, from that version of the catalogue
---@field run fun(t: Context, case: any)

---@class ScenarioFile
---@field name string
---@field path string
---@field is_built_in boolean
---@field declared? ScenarioDeclaration absent from a file of requirements
---@field checks string[] the IDs that it and the shared code that it requires declare
---@field error? string

local FIELDS = {
  title = "string",
  alone = "string",
  cases = "table",
  checks = "table",
  official = "table",
  widened = "table",
  run = "function",
}

local loader = {}

---@type table<table, true>
local validated = setmetatable({}, { __mode = "k" })

---@param fields ScenarioDeclaration
---@return ScenarioDeclaration
local function scenario(fields)
  -- It has two types.
  local is_flag = type(values.get(fields, "circumstances")) == "boolean"
  declaration.check_fields(fields, values.merge(FIELDS, { circumstances = is_flag and "boolean" or "table" }))
  demand(fields.run, "a scenario needs a run function")
  demand(not fields.cases or next(fields.cases), "cases is empty")
  for name, case in pairs(fields.cases or {}) do
    demand(type(name) == "string" and type(case) == "table", "cases maps names to tables")
    declaration.check_applicability({ transport = case.transport, needs = case.needs })
  end
  validated[fields] = true
  return fields
end

---@param file ScenarioFile gets the `CHECKS` of each module that it requires
---@param words table<string, function>
---@return any returned
local function run_file(file, words)
  local function require_and_note(name)
    local module = require(name)
    local ids = type(module) == "table" and rawget(module, "CHECKS") or {}
    table.move(ids, 1, #ids, #file.checks + 1, file.checks)
    return module
  end
  words = values.merge(replies, words, { require = require_and_note })
  return declaration.run_file(file.path, file.is_built_in, words)
end

---@param name string that of a built-in scenario, without its case
---@return ScenarioFile
function loader.load_built_in(name)
  local file = { name = name, path = "scenarios/" .. name .. ".lua", is_built_in = true, checks = {} }
  file.declared = run_file(file, { scenario = scenario })
  file.declared.role = name:match("^%l+")
  return file
end

---@return string[]
function loader.built_in_names()
  local names = {}
  for _, role in ipairs({ "client", "server", "gateway" }) do
    for _, path in ipairs(host.files("scenarios/" .. role .. "/")) do
      names[#names + 1] = path:sub(#"scenarios/" + 1, -#".lua" - 1)
    end
  end
  return names
end

---A file that cannot be loaded adds no requirements, and has an `error`.
---@param path string
---@param requirements Requirement[] gets those that the file declares
---@return ScenarioFile
function loader.load_user_file(path, requirements)
  local file = { name = path, path = path, is_built_in = false, checks = {} }
  local before, line = #requirements, 1
  -- `return scenario { ... }` is a tail call, which leaves no frame to take the line from.
  debug.sethook(function(_, current)
    line = debug.getinfo(2, "S").source == "@" .. path and current or line
  end, "l")
  local ok, declared = errors.try(function()
    local shared, is_declared = {}, false
    local words = { requirement = catalogue.declarer(requirements, path), advice = advice.declarer(shared) }
    function words.scenario(fields)
      is_declared = true
      return scenario(fields)
    end
    local returned = run_file(file, words)
    if not validated[returned] and (returned ~= nil or is_declared or #requirements == before) then
      error("the file does not end with return scenario { ... }", 0)
    end
    for i = before + 1, #requirements do
      advice.complete(requirements[i], shared)
    end
    return returned
  end)
  debug.sethook()
  if not ok and declared.message:sub(1, #path + 1) ~= path .. ":" then
    declared.message = ("%s:%d: %s"):format(path, line, declared.message)
  end
  for i = #requirements, ok and math.huge or before + 1, -1 do
    requirements[i] = nil
  end
  file.declared, file.error = ok and declared or nil, not ok and declared.message or nil
  return file
end

---Loads the job's files.
---@param job Job
---@param requirements Requirement[] gets the user's
---@return ScenarioFile? file of the scenario that the job runs, if it runs one
function loader.load_for(job, requirements)
  local run, found = job.run, nil
  for _, file in ipairs(own_tests.declare(job, requirements)) do
    found = run and run.name == file.name and file or found
  end
  for _, path in ipairs(job.files) do
    local file = loader.load_user_file(path, requirements)
    found = run and path == run.file and file or found
  end
  if run and not found then
    found = loader.load_built_in(run.case and run.name:sub(1, -#run.case - 2) or run.name)
  elseif found and found.error then
    errors.raise({ message = found.error })
  end
  return found
end

---@param file ScenarioFile
---@param requirements Requirement[]
---@return string[] ids sorted
function loader.checks_of(file, requirements)
  local named, by_id = {}, RuleIndex.of(requirements).by_id
  for _, ids in ipairs({ file.checks, file.declared.checks or {} }) do
    for _, id in ipairs(ids) do
      named[id] = by_id[id]
    end
  end
  if not file.is_built_in then
    local stream <close> = assert(io.open(file.path, "rb"))
    for id in stream:read("a"):gmatch("[\"']([%l%d-]+:[%l%d:-]+)[\"']") do
      named[id] = by_id[id]
    end
  end
  return values.keys(named)
end

return loader
