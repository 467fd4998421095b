-- Reads the lines of a file as people really have them: with a byte-order mark, in UTF-16, with CRLF,
-- blank lines, or a last line that was cut short. A file can be read more than once, even a pipe.
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local values = require("harness.lua.core.values")

local BLOCK = 65536
local UTF16_UNIT = { ["\xFF\xFE"] = "<I2", ["\xFE\xFF"] = ">I2" }

---@class LineFile
---@field path string
---@field stream file*
---@field is_copy? boolean the stream is a temporary file, which is gone once it is closed
---@field size integer
---@field block string what was last read from the stream
---@field at integer where in that the next line begins
---@field number integer of the latest line
---@field was_cut? boolean
local LineFile = {}
LineFile.__index = LineFile

---@param unit string how string.unpack reads one
---@return fun(block: string): string to_utf8
local function utf16_reader(unit)
  local high = 0
  return function(block)
    local characters = {}
    for at = 1, #block - 1, 2 do
      local code = unit:unpack(block, at)
      if code & 0xFC00 == 0xD800 then
        high = code & 0x3FF
      else
        local is_low = code & 0xFC00 == 0xDC00
        characters[#characters + 1] = utf8.char(is_low and 0x10000 + (high << 10) + (code & 0x3FF) or code)
      end
    end
    return table.concat(characters)
  end
end

---@param path string
---@return file*
local function open(path)
  local stream, cause = io.open(path, "rb")
  if not stream then
    errors.raise({ message = "cannot read " .. cause })
  end
  return assert(stream)
end

---@param path string
---@return LineFile
function LineFile.open(path)
  local self = setmetatable({ path = path, stream = open(path), number = 0 }, LineFile)
  local is_pipe = not self.stream:seek("set")
  local block = self.stream:read(2)
  local unit = UTF16_UNIT[block]
  if unit or is_pipe then
    local copy, convert = assert(io.tmpfile()), unit and utf16_reader(unit) or tostring
    while block do
      assert(copy:write(convert(block)))
      block = self.stream:read(BLOCK)
    end
    self.stream:close()
    self.stream, self.is_copy = copy, true
  end
  self.size = self.stream:seek("end") or 0
  return self:rewind()
end

---@return LineFile self at its first line, and open again if it was closed
function LineFile:rewind()
  self.stream = io.type(self.stream) == "file" and self.stream or open(self.path)
  self.stream:seek("set")
  self.block, self.at, self.number, self.was_cut = "", 1, 0, nil
  return self
end

function LineFile:__close()
  if not self.is_copy then
    self.stream:close()
  end
end

---@param cause string
---@param number? integer the line, if not the latest
function LineFile:refuse(cause, number)
  errors.raise({ message = ("%s:%d: %s"):format(self.path, number or self.number, cause) })
end

---Lua reads a line byte by byte, so this is only for the one that a block ends in.
---@param self LineFile
---@return string? line
local function read_across_blocks(self)
  local ending, cause = self.stream:read("L")
  if cause then
    errors.raise({ message = ("cannot read %s: %s"):format(self.path, cause) })
  end
  local line = self.block:sub(self.at) .. (ending or "")
  self.block = self.stream:read(BLOCK) or ""
  return line ~= "" and line or nil
end

---@return string text all that follows the latest line
function LineFile:rest()
  return self.block:sub(self.at) .. self.stream:read("a")
end

---@return string? line the next that is not blank, with its line feed if it has one
function LineFile:next_line()
  while true do
    local last = self.block:find("\n", self.at, true)
    local line = last and self.block:sub(self.at, last) or read_across_blocks(self)
    self.at = (last or 0) + 1
    self.number = self.number + (line and 1 or 0)
    line = self.number == 1 and line and line:gsub("^\u{FEFF}", "") or line
    if not line or line:find("%S") then
      return line
    end
  end
end

---@param line string the latest, which is not JSON
---@param problem string why not
---@return boolean was_cut whether it is the last line, and was cut short
function LineFile:note_cut(line, problem)
  -- A whole value with more behind it was not cut, and leaving it out would lose messages.
  local is_open = line:find("^%s*[{[]") ~= nil and not problem:find("^text follows")
  self.was_cut = is_open and line:sub(-1) ~= "\n"
  return self.was_cut
end

---@return fun(): any iterator over the value of each line
function LineFile:values()
  return function()
    local line = self:next_line()
    if not line then
      return nil
    end
    local value, problem = json.decode(line)
    if problem and not self:note_cut(line, problem) then
      self:refuse(("not JSON (%s): %s"):format(problem, values.clip(line, 60)))
    end
    return value
  end
end

return LineFile
