-- Writes a conversation that was played as a scenario.
local Redactor = require("harness.lua.trace.redactor")
local literal = require("harness.lua.commands.replay.literal")
local values = require("harness.lua.core.values")

local TEMPLATE = [[
return scenario {
  title = %s,
  role = %s,
  since = %s,
  through = %s,
  transport = %s,%s
  run = function(t)
    local checked = require(%s).new(t)
%s
  end,
}
]]

---One call of the scenario API.
---@class PlayedLine
---@field object table
---@field method string
---@field arguments { [integer]: any, n: integer }
---@field result any
---@field noun? string for its result

---@class Played
---@field module string
---@field peer table what that module made
---@field lines PlayedLine[]
---@field choices ChoiceList

---@param lines PlayedLine[]
---@return table<any, true>
local function used_in(lines)
  local used = {}
  for _, line in ipairs(lines) do
    used[line.object] = true
    for i = 1, line.arguments.n do
      used[type(line.arguments[i]) == "table" and line.arguments[i] or false] = true
    end
  end
  return used
end

---@param value any
---@return any value in which a long text of one character over and over is written as that
local function abridged(value)
  if type(value) == "table" then
    local copy = setmetatable({}, getmetatable(value))
    for key, member in pairs(value) do
      copy[key] = abridged(member)
    end
    return copy
  elseif type(value) ~= "string" then
    return value
  end
  local first, length = value:match(utf8.charpattern) or "", utf8.len(value) or 0
  return length > 16
      and value == first:rep(length)
      and literal.code(("(%s):rep(%d)"):format(literal.of(first), length))
    or Redactor.without_fingerprints(value)
end

---@param played Played
---@param redactor Redactor
---@return string[] statements
local function statements_of(played, redactor)
  local used, names, counts, statements = used_in(played.lines), { [played.peer] = "checked" }, {}, {}
  for i, line in ipairs(played.lines) do
    local arguments = {}
    for j = 1, line.arguments.n do
      local given = line.arguments[j]
      arguments[j] = names[given] and literal.code(names[given]) or abridged(redactor:scrub(given))
    end
    local list = literal.arguments(table.unpack(arguments, 1, line.arguments.n))
    statements[i] = ("%s:%s(%s)"):format(names[line.object], line.method, list)
    if line.noun and used[line.result] then
      counts[line.noun] = (counts[line.noun] or 0) + 1
      names[line.result] = line.noun .. counts[line.noun]
      statements[i] = ("local %s = %s"):format(names[line.result], statements[i])
    end
  end
  return statements
end

---@param statements string[]
---@return string body
local function with_loops(statements)
  local lines, first = {}, 1
  for last, statement in ipairs(statements) do
    if statements[last + 1] ~= statement then
      local count = last - first + 1
      lines[#lines + 1] = count > 2
          and ("    for _ = 1, %d do\n      %s\n    end"):format(count, (statement:gsub("\n", "\n  ")))
        or ("    " .. statement):rep(count, "\n")
      first = last + 1
    end
  end
  return table.concat(lines, "\n")
end

---@param job Job
---@param title string
---@return string source
---@return string steps its body alone
return function(job, title)
  local run, played, id = job.run, assert(job.played), values.get(job.shrinking, "id")
  local statements = statements_of(played, Redactor.for_job(job))
  table.insert(statements, "checked:finish()")
  local body, revision = with_loops(statements), literal.of(run.revision)
  local checks = id and ("\n  checks = { %s },"):format(literal.of(id)) or ""
  local role, transport, module = literal.of(job.role), literal.of(run.transport), literal.of(played.module)
  return TEMPLATE:format(literal.of(title), role, revision, revision, transport, checks, module, body),
    (body:gsub("\n    ", "\n"):sub(5))
end
