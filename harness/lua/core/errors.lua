-- Puts the file and line of a script's own code in front of an error, wherever it was raised.
local bounds = require("native.bounds")

local errors = {}

---@class Failure
---@field message? string a script or the harness broke
---@field stop? Stop the scenario ended itself early
---@field subject_lost? boolean
---@field is_foreseen? boolean it is no accident in the runtime: that raised it on purpose, or a script did
---@field located true

---@type table<string, true>
local scripts = {}

---@param path string a file whose lines are worth pointing at
function errors.add_script(path)
  scripts["@" .. path] = true
end

---Ends the scenario with a failure that is not a mistake at some line.
---@param failure { message?: string, stop?: Stop, subject_lost?: boolean }
function errors.raise(failure)
  ---@cast failure Failure
  failure.located, failure.is_foreseen = true, true
  error(failure, 0)
end

---Lua shortens long paths in its messages; this puts the whole one back.
---@param message string
---@param path string
---@return string message
---@return boolean is_in_file
function errors.expand(message, path)
  local short = debug.getinfo(assert(load("", "@" .. path)), "S").short_src .. ":"
  if message:sub(1, #short) ~= short then
    return message, false
  end
  return path .. message:sub(#short), true
end

---@param raised any
---@param thread? thread where it was raised, if not here
---@return Failure
function errors.failure(raised, thread)
  if type(raised) == "table" and raised.located then
    return raised
  end
  local is_foreseen = raised == "not enough memory"
  local message = is_foreseen and bounds.out_of_memory() or tostring(raised)
  for level = 0, 200 do
    local frame = debug.getinfo(thread or coroutine.running(), level, "Sl")
    if not frame then
      break
    elseif scripts[frame.source] then
      local path = frame.source:sub(2)
      local expanded, is_in_file = errors.expand(message, path)
      message = is_in_file and expanded or ("%s:%d: %s"):format(path, frame.currentline, message)
      is_foreseen = true
      break
    end
  end
  return { message = message, located = true, is_foreseen = is_foreseen }
end

---As pcall, but what it catches is always a Failure.
---@param body function
---@param ... any
---@return boolean ok
---@return any result_or_failure
function errors.try(body, ...)
  local ok, outcome = xpcall(body, errors.failure, ...)
  if ok then
    return true, outcome
  end
  -- If that was a loop, it has been left.
  bounds.note_progress()
  -- Lua calls no handler when the memory runs out.
  return false, errors.failure(outcome)
end

return errors
