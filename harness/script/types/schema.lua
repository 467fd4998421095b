---@meta native.schema

---JSON Schema 2020-12 and draft 7, with bounded work and no fetching.
---@class native.schema
local schema = {}

---"unknown" is for another dialect, a reference to another document, or a bound that was reached.
---It must become neither a pass nor an alarm.
---@alias SchemaAnswer "valid"|"invalid"|"unknown"

---@class SchemaProblem
---@field pointer string a JSON pointer
---@field words string what should be there, as in `of type "string"`; or why that is not known
---@field observed any what is there; nil if it is absent

---In a `<close>` variable it is freed at once, which matters when there are thousands.
---@class Validator
local Validator = {}

---@param source any any JSON value
---@param dialect? "2020-12"|"draft-07" for a schema without $schema; by default the first
---@return Validator
function schema.compile(source, dialect) end

---Whether the schema is itself valid in its dialect.
---@return SchemaAnswer
---@return SchemaProblem? problem unless it is valid
function Validator:soundness() end

---The first reference into the schema itself that leads to no schema.
---@return SchemaProblem?
function Validator:loose_reference() end

---The answer is "unknown" for every value, unless the schema is sound.
---@param value any
---@return SchemaAnswer
---@return SchemaProblem? problem unless it is valid
function Validator:validate(value) end

return schema
