-- Reads a file of JSON Lines as people really have them: with a byte-order mark, CRLF, blank lines,
-- or a last line that was cut short.
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local values = require("harness.lua.core.values")

---@class LineFile
---@field path string
---@field stream file*
---@field number integer of the latest line
---@field was_cut? boolean
local LineFile = {}
LineFile.__index = LineFile

---@param path string
---@return LineFile
function LineFile.open(path)
  local stream, cause = io.open(path, "rb")
  if not stream then
    errors.raise({ message = "cannot read " .. cause })
  end
  return setmetatable({ path = path, stream = stream, number = 0 }, LineFile)
end

function LineFile:__close()
  self.stream:close()
end

---@param cause string
---@param number? integer the line, if not the latest
function LineFile:refuse(cause, number)
  errors.raise({ message = ("%s:%d: %s"):format(self.path, number or self.number, cause) })
end

---@return string? line the next that is not blank, with its line feed if it has one
function LineFile:next_line()
  while true do
    local line, cause = self.stream:read("L")
    if cause then
      errors.raise({ message = ("cannot read %s: %s"):format(self.path, cause) })
    end
    self.number = self.number + (line and 1 or 0)
    line = self.number == 1 and line and line:gsub("^\u{FEFF}", "") or line
    if not line or line:find("%S") then
      return line
    end
  end
end

---@param line string the latest
---@return any value nil if it is the last line, and was cut short
function LineFile:decode(line)
  local value, problem = json.decode(line)
  if value ~= nil then
    return value
  end
  -- A whole value with more behind it was not cut, and leaving it out would lose messages.
  local is_open = line:find("^%s*[{[]") and not assert(problem):find("^text follows")
  self.was_cut = is_open and line:sub(-1) ~= "\n"
  if not self.was_cut then
    local is_utf16 = line:find("^\xFF\xFE") or line:find("^\xFE\xFF")
    self:refuse(
      is_utf16 and "this is UTF-16; save it as UTF-8"
        or ("not JSON (%s): %s"):format(problem, values.clip(line, 60))
    )
  end
end

---@param first string a line that has been read already
---@return fun(): any, string? iterator over each value and its line
function LineFile:values(first)
  ---@type string?
  local line = first
  return function()
    local current = line or self:next_line()
    line = nil
    return current and self:decode(current), current
  end
end

return LineFile
