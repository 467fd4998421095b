-- Loads and validates scenarios, built-in and the user's.
local Rules = require("harness.runtime.rules")
local catalogue = require("harness.runtime.catalogue")
local declaration = require("harness.runtime.declaration")
local host = require("native.host")
local locate = require("harness.runtime.locate")
local values = require("harness.runtime.values")

local demand = declaration.demand

---@class ScenarioDeclaration: Reach
---@field title string
---@field cases? table<string, table> each may have its own `transport`, `needs`, `title` and `official`
---@field official? string[] the scenarios of the official suite that it is a counterpart of
---@field checks? string[] IDs that it checks without spelling them out in its source
---@field run fun(t: Context, case: any)

---@class ScenarioFile
---@field name string
---@field path string
---@field is_built_in boolean
---@field declared? ScenarioDeclaration absent from a file of requirements
---@field error? string

local FIELDS = { title = "string", cases = "table", checks = "table", official = "table", run = "function" }

local library = {}

---@type table<table, true>
local validated = setmetatable({}, { __mode = "k" })

---@param fields ScenarioDeclaration
---@return ScenarioDeclaration
local function scenario(fields)
  declaration.check_fields(fields, FIELDS)
  demand(fields.run, "a scenario needs a run function")
  demand(not fields.cases or next(fields.cases), "cases is empty")
  for name, case in pairs(fields.cases or {}) do
    demand(type(name) == "string" and type(case) == "table", "cases maps names to tables")
    declaration.check_reach({ transport = case.transport, needs = case.needs })
  end
  validated[fields] = true
  return fields
end

---@param name string that of a built-in scenario, without its case
---@return ScenarioFile
function library.load_built_in(name)
  local path = "scenarios/" .. name .. ".lua"
  local declared = declaration.run_file(path, true, { scenario = scenario })
  declared.role = name:match("^%l+")
  return { name = name, path = path, is_built_in = true, declared = declared }
end

---@return string[]
function library.built_in_names()
  local names = {}
  for _, role in ipairs({ "client", "server" }) do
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
function library.load_user_file(path, requirements)
  local before, line = #requirements, 1
  -- `return scenario { ... }` is a tail call, which leaves no frame to take the line from.
  debug.sethook(function(_, current)
    line = debug.getinfo(2, "S").source == "@" .. path and current or line
  end, "l")
  local ok, declared = locate.try(function()
    local words, is_declared = { requirement = catalogue.declarer(requirements, path) }, false
    function words.scenario(fields)
      is_declared = true
      return scenario(fields)
    end
    local returned = declaration.run_file(path, false, words)
    if not validated[returned] and (returned ~= nil or is_declared or #requirements == before) then
      error("the file does not end with return scenario { ... }", 0)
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
  return {
    name = path,
    path = path,
    is_built_in = false,
    declared = ok and declared or nil,
    error = not ok and declared.message or nil,
  }
end

---Loads the job's files.
---@param job Job
---@param requirements Requirement[] gets the user's
---@return ScenarioFile? file of the scenario that the job runs, if it runs one
function library.load_for(job, requirements)
  local run, found = job.run, nil
  for _, path in ipairs(job.files) do
    local file = library.load_user_file(path, requirements)
    found = run and path == run.file and file or found
  end
  if run and not found then
    found = library.load_built_in(run.case and run.name:sub(1, -#run.case - 2) or run.name)
  elseif found and found.error then
    locate.raise({ message = found.error })
  end
  return found
end

---@type table<string, table<string, true>>
local quoted_by_path = {}

---@param source string
---@return table<string, true> ids those that it quotes, or the shared scenario code that it requires
local function quoted_in(source)
  local quoted = {}
  for id in source:gmatch("[\"']([%l%d-]+:[%l%d:-]+)[\"']") do
    quoted[id] = true
  end
  for module in source:gmatch('require%("(scenarios%.lib%.[%w_.]+)"%)') do
    local path = module:gsub("%.", "/") .. ".lua"
    quoted_by_path[path] = quoted_by_path[path] or quoted_in(host.source(path))
    quoted = values.merge(quoted, quoted_by_path[path])
  end
  return quoted
end

---@param file ScenarioFile
---@return string
local function source_of(file)
  if file.is_built_in then
    return host.source(file.path)
  end
  local stream <close> = assert(io.open(file.path, "rb"))
  return stream:read("a")
end

---The requirements that a scenario checks are those whose IDs it quotes.
---@param file ScenarioFile
---@param requirements Requirement[]
---@return string[] ids sorted
function library.checks_of(file, requirements)
  local quoted, by_id = quoted_in(source_of(file)), Rules.of(requirements).by_id
  for _, id in ipairs(file.declared.checks or {}) do
    quoted[id] = true
  end
  return values.filter(values.keys(quoted), function(id)
    return by_id[id]
  end)
end

return library
