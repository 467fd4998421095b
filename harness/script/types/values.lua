---@meta native.values

---@class native.values
local values = {}

---The member at the end of a path, or nil if anything on the way is not an object or an array.
---@param value any
---@param ... string|integer|nil
---@return any
function values.get(value, ...) end

---@param value any
---@return boolean
function values.is_object(value) end

---@param value any
---@return table object the value if it is an object, and an empty one otherwise
function values.object(value) end

---@param value any
---@return any[] array the value if it is an array, and an empty one otherwise
function values.array(value) end

---@param list any
---@param wanted any
---@return boolean
function values.has(list, wanted) end

---A new object with the members of each argument in turn.
---@param ... table?
---@return table
function values.merge(...) end

return values
