---@meta native.json

---Exact JSON. Integers and floats stay apart, and a number that Lua cannot hold keeps its text.
---@class native.json
---@field null userdata JSON's null, as opposed to an absent member
local json = {}

---Keys are sorted. An empty table is an object unless `json.array` made it.
---@param value any
---@return string
function json.encode(value) end

---@param text string
---@param most_depth? number by default 1000, and at most 4000
---@return any value nil if the text is not JSON
---@return string? problem
---@return boolean? too_deep the text broke the nesting limit, and may well be JSON
function json.decode(text, most_depth) end

---@param value any
---@return "object"|"array"|"string"|"number"|"boolean"|"null"|nil
function json.type(value) end

---Marks a table as an array, even when it is empty.
---@generic T: table
---@param items? T
---@return T
function json.array(items) end

---A number that is encoded exactly as written.
---@param text string
---@return { text: string }
function json.number(text) end

return json
