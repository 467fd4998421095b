-- Lays a gate over any seeded fault, so that it strikes only under one circumstance. What the fault edits is found by
-- comparing the loaded modules before and after.
local coroutines = require("harness.lua.core.coroutines")
local wrap = require("peers.reference.mutations").wrap

local DEPTH = 4

---@class Gate
---@field holds fun(...: any): any given what its role's file knows of the traffic
---@field control? string a wider gate. A fault that does not show behind that has no part in this circumstance
---@field is_control? boolean
---@field transport? "http"
---@field era? "modern"|"legacy"

---@class Gates
---@field BY_NAME table<string, Gate>
---@field OPENING table<string, true> the files of faults that strike before a connection has any circumstances
---@field install fun(gate: Gate, set_open: fun(is_open: any))

local gates = {}

---@param role Role
---@return Gates
function gates.of(role)
  return (require("peers.reference.gates." .. role))
end

---@param value any
---@param depth integer
---@param copies table<table, table>
local function copy_tables(value, depth, copies)
  if type(value) == "table" and not copies[value] and depth > 0 then
    copies[value] = {}
    for key, member in next, value do
      copies[value][key] = member
      copy_tables(member, depth - 1, copies)
    end
  end
end

---@param apply fun()
---@return { owner: table, key: any, usual: any, faulty: any }[]
local function edits_of(apply)
  local copies, edits = {}, {}
  for name, module in pairs(package.loaded) do
    copy_tables((name:find("^peers%.") or name:find("^harness%.")) and module, DEPTH, copies)
  end
  apply()
  for owner, before in pairs(copies) do
    for _, keys in ipairs({ owner, before }) do
      for key in next, keys do
        local is_new = keys == owner or rawget(owner, key) == nil
        if is_new and rawget(owner, key) ~= before[key] then
          edits[#edits + 1] = { owner = owner, key = key, usual = before[key], faulty = rawget(owner, key) }
        end
      end
    end
  end
  return edits
end

---@param apply fun() that of a fault
---@param role Role
---@param name string
function gates.apply(apply, role, name)
  local of_role, is_open, swapped = gates.of(role), nil, {}
  for _, edit in ipairs(edits_of(apply)) do
    if type(edit.usual) == "function" and type(edit.faulty) == "function" then
      edit.owner[edit.key] = function(...)
        return (is_open and edit.faulty or edit.usual)(...)
      end
    else
      swapped[#swapped + 1] = edit
    end
  end
  local function set_open(value)
    is_open = value and true or false
    for _, edit in ipairs(swapped) do
      edit.owner[edit.key] = edit[is_open and "faulty" or "usual"]
    end
  end
  set_open(false)

  -- Each request keeps the state that it began in, however it is interleaved with others.
  wrap(coroutines, "spawn", function(spawn, body)
    local was_open = is_open
    spawn(function()
      set_open(was_open)
      body()
    end)
  end)
  wrap(coroutines, "wait", function(wait, ...)
    local was_open = is_open
    local value = wait(...)
    set_open(was_open)
    return value
  end)
  of_role.install(assert(of_role.BY_NAME[name], "no gate has that name"), set_open)
end

return gates
