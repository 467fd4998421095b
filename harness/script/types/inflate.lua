---@meta native.inflate
---HTTP's content codings gzip and deflate.
local inflate = {}

---@class Inflater
local Inflater = {}

---@param bytes string the next piece of the body
---@param most number it stops soon after it has made more than this, and is then of no further use
---@return string? decoded nil if the body is not in such a coding
---@return string? problem
function Inflater:feed(bytes, most) end

---@return Inflater
function inflate.new() end

return inflate
