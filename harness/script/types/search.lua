---@meta native.search

---@class native.search
local search = {}

---@param words string[] at most 64, of at most 31 bytes and without a NUL
---@return fun(text: string): boolean has_any whether a text has one of them, in any case
function search.for_any(words) end

return search
