---@meta native.values

---@class native.values
local values = {}

---The member at the end of a path, or nil if anything on the way is not an object or an array.
---@param value any
---@param ... string|integer|nil
---@return any
function values.get(value, ...) end

return values
